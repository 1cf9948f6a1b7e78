/** A request that cannot be carried out as given. Its message is meant for the operator. */
export class AdminError extends Error {
  override readonly name = 'AdminError'
  readonly code: 'invalid_input' | 'not_found'

  constructor(code: AdminError['code'], message: string) {
    super(message)
    this.code = code
  }
}
