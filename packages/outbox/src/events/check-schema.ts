import type { TSchema } from 'typebox'
import { Compile } from 'typebox/schema'

/** Returns a function that says what is wrong with a value, as a path from `root`, or undefined. */
export function compileCheck(schema: TSchema, root: string): (value: unknown) => string | undefined {
  const validator = Compile(schema)
  return (value) => {
    if (validator.Check(value)) return undefined
    const [, [first]] = validator.Errors(value)
    const path = root + (first?.instancePath ?? '').replaceAll('/', '.')
    return `${path} ${first?.keyword === 'boolean' ? 'is not a known field' : first?.message}`
  }
}
