const MAX_DEPTH = 100

const isStorable = (text: string) => text.isWellFormed() && !text.includes('\0')

/** Why this cannot be an attribute of a message, or undefined when it can. */
export function attributeProblem(name: string, value: unknown, maxBytes: number): string | undefined {
  if (typeof value !== 'string' || value === '') return `${name} must be a string that is not empty`
  if (Buffer.byteLength(value) > maxBytes) return `${name} is over its limit of ${maxBytes} bytes`
  return isStorable(value) ? undefined : `${name} contains NUL or a lone surrogate`
}

/** Why this payload would be refused by jsonb or changed by JSON, or undefined when it is safe. */
export function payloadProblem(data: unknown): string | undefined {
  const problem = problemIn(data, 0)
  return problem && `data${problem}`
}

function problemIn(value: unknown, depth: number): string | undefined {
  if (typeof value === 'string') return isStorable(value) ? undefined : ' contains NUL or a lone surrogate'
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : ' is not a finite number'
  if (typeof value === 'bigint') return ' is a BigInt, which JSON cannot hold'
  if (typeof value !== 'object' || value === null) return undefined
  if (depth >= MAX_DEPTH) return ` is nested more than ${MAX_DEPTH} deep`
  for (const [name, inner] of Object.entries(value)) {
    if (!isStorable(name)) return ' has a field name with NUL or a lone surrogate'
    const problem = problemIn(inner, depth + 1)
    if (problem) return `.${name}${problem}`
  }
  return undefined
}
