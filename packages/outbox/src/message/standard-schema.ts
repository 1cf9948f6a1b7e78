import { describeError } from '../runtime/describe-error.ts'

/** As much of Standard Schema 1 as Tandem uses. Zod, Valibot and ArkType have it. */
export interface StandardSchema<Input = unknown, Output = Input> {
  readonly '~standard': {
    readonly version: 1
    readonly vendor: string
    readonly validate: (value: unknown) => Result<Output> | Promise<Result<Output>>
    readonly jsonSchema?: {
      readonly input: (options: { target: string; libraryOptions?: Record<string, unknown> }) => object
    }
    readonly types?: { readonly input: Input; readonly output: Output } | undefined
  }
}

type Result<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] }

interface Issue {
  readonly message: string
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined
}

/** A schema's output, or what is wrong with its input. */
export type Parsed<Data> = { data: Data; problem?: undefined } | { problem: string }

export const isStandardSchema = (schema: unknown): schema is StandardSchema => '~standard' in Object(schema)

/** Why Tandem cannot use this schema, as far as that shows without a payload. */
export function standardSchemaProblem({ '~standard': standard }: StandardSchema): string | undefined {
  if (standard?.version !== 1 || typeof standard.validate !== 'function') {
    return 'schema is not version 1 of Standard Schema'
  }
  // Zod also answers with a promise when a transform throws, as it well may when given nothing.
  if (standard.vendor === 'zod') return undefined
  try {
    return isLate(standard.validate(undefined)) ? 'schema is asynchronous' : undefined
  } catch {
    return undefined
  }
}

/** Never throws: a payload that breaks a transform is a bad payload, and must not stop those behind it. */
export function parseWith(schema: StandardSchema, data: unknown): Parsed<unknown> {
  try {
    const result = schema['~standard'].validate(data)
    if (isLate(result)) {
      return { problem: 'data cannot be checked: the schema is asynchronous, or one of its functions threw' }
    }
    if (!result.issues) return { data: result.value }
    const { path = [], message = 'is not valid' } = result.issues[0] ?? {}
    const names = Array.from(path, (step) => String(typeof step === 'object' ? step.key : step))
    // The message may quote the value.
    return { problem: `${['data', ...names].join('.')}: ${describeError(message).error}` }
  } catch (error) {
    return { problem: `data made the schema throw: ${describeError(error).error}` }
  }
}

function isLate(result: object): result is Promise<unknown> {
  if (!('then' in result)) return false
  // Nobody waits for it, and an unheard rejection would end the process.
  Promise.resolve(result).catch(() => {})
  return true
}
