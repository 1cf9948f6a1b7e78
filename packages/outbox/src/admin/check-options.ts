// The options that each of the operator's functions takes. A misspelt `dryRun` must not act for real.
// Filters are checked where they become SQL, in read/filter.ts.

import { type OptionNames, optionsProblem } from '../options.ts'
import type { ActOptions, Actor } from './act/types.ts'
import { invalid } from './check-input.ts'
import type { Admin } from './create-admin.ts'
import type { CountOptions } from './read/recount.ts'

export function checkOptions<Options>(
  owner: string,
  given: Options,
  names: OptionNames<NoInfer<Options>>,
): void {
  const problem = optionsProblem(owner, given, names)
  if (problem) invalid(problem)
}

export const BY: OptionNames<Actor> = { actor: true, note: true, actionId: true }
const ACT: OptionNames<ActOptions> = { ...BY, dryRun: true, preview: true }
const COUNT: OptionNames<CountOptions> = { maxAgeMs: true, wait: true }
export const PAGE = { limit: true, cursor: true } as const

/** The names in a method's arguments, by their place. */
type NamesIn<Method> = Method extends (...args: infer Args) => unknown
  ? { [At in keyof Args & `${number}`]?: OptionNames<NonNullable<Args[At]>> }
  : never

const METHODS: { [Name in keyof Admin]?: NamesIn<Admin[Name]> } = {
  overview: { 0: COUNT },
  parked: { 0: COUNT },
  reveal: { 2: BY },
  act: { 3: ACT },
  edit: { 0: { messageId: true, subscription: true, source: true, revision: true }, 2: ACT },
  resetFuse: { 1: BY },
  giveUpFuse: { 1: ACT },
  pause: { 1: BY },
  resume: { 1: BY },
  rebuild: { 1: { ...BY, dryRun: true } },
  acceptLoss: { 1: ACT },
  retire: { 1: { ...ACT, dropMessages: true } },
  unbind: { 2: { ...ACT, dropMessages: true } },
  takeOver: { 1: BY },
  renewStreamId: { 0: BY },
  sagas: { 0: { ...PAGE, name: true, id: true, status: true } },
  history: { 0: { ...PAGE, actionId: true } },
}

export function refusingUnknownOptions(admin: Admin): Admin {
  const checked = Object.entries(METHODS).map(([name, places]) => [
    name,
    async (...args: unknown[]) => {
      for (const [at, names] of Object.entries<Record<string, true>>(places))
        checkOptions<unknown>(name, args[Number(at)], names)
      return Reflect.get(admin, name)(...args)
    },
  ])
  return { ...admin, ...Object.fromEntries(checked) }
}
