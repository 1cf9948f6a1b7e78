// An option that is misspelt would be ignored, and its default would apply: tomorrow's message would go now.
// So every public function refuses the names that it does not know.

import { closest, distance } from 'fastest-levenshtein'
import { TandemError } from './errors.ts'

/** Every name of an options type. The type checker refuses a list that lacks one, or has one too many. */
export type OptionNames<Options> = Record<Options extends unknown ? keyof Options : never, true>

type Names = Record<string, true>

/** @param owner What was called, as the manual names it. */
export function requireKnownOptions(owner: string, given: unknown, names: Names): void {
  const problem = optionsProblem(owner, given, names)
  if (problem) throw new TandemError('invalid_option', problem)
}

export function optionsProblem(owner: string, given: unknown, names: Names): string | undefined {
  if (given == null) return undefined
  if (Object.prototype.toString.call(given) !== '[object Object]')
    return `${owner} takes its options as an object`
  for (const name of Object.keys(given)) {
    if (Object.hasOwn(names, name)) continue
    const unknown = name.slice(0, 100)
    const known = Object.keys(names)
    const nearest = closest(unknown, known)
    if (distance(unknown.toLowerCase(), nearest.toLowerCase()) <= Math.ceil(nearest.length / 3))
      return `${owner} has no option ${unknown}. Did you mean ${nearest}?`
    // An instance of the application's class, such as a check-back, has fields of its own.
    if (isPlain(given)) return `${owner} has no option ${unknown}. It takes ${known.join(', ')}`
  }
  return undefined
}

/** By shape, because under Jest `Object` exists twice. */
export const isPlain = (value: object) => !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value)
