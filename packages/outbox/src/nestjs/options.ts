import type pg from 'pg'
import type { SubscriptionOptions } from '../inbox/subscription.ts'
import type { OptionNames } from '../options.ts'
import { TANDEM_OPTIONS, type TandemOptions } from '../tandem.ts'

/** The options of `createTandem`, and what the module does around it. The default `logger` is Nest's. */
export interface TandemModuleOptions<Tx = unknown> extends TandemOptions<Tx, pg.Pool> {
  /** Options for the subscriptions that `@TandemHandler` names. */
  subscriptions?: Record<string, SubscriptionOptions<NoInfer<Tx>>> | undefined
  /** Installs or upgrades the `tandem` schema, before anything can inject `TandemService`. Default false. */
  migrate?: boolean | undefined
  /** Default true. False starts no background work, for scripts and for `createTestKit`. */
  start?: boolean | undefined
  /** Ends the pool at shutdown, for a pool that nothing else owns. Default false. */
  endPool?: boolean | undefined
}

export const MODULE_OPTIONS: OptionNames<TandemModuleOptions> = {
  ...TANDEM_OPTIONS,
  subscriptions: true,
  start: true,
  endPool: true,
}
