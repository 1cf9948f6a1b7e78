// A subscription's name and a stream's id each belong to one database.
//
// Nothing in a database tells a copy from a restore. The difference is whether the original still runs, and the broker
// knows that: it has the original's consumer, or its relay's lock. So a process that starts is admitted if the broker
// shows nobody there, or if those that it shows are its own database's, which say so every few seconds. It then stays
// admitted for life. A refusal that lasts is recorded, or the copy would slip in during the original's next deployment.

import type pg from 'pg'
import { LIVE_PROCESSES } from '../runtime/heartbeat.ts'
import type { Logger } from '../runtime/logger.ts'
import { Loop } from '../runtime/loop.ts'
import { steadyNow } from '../runtime/time.ts'
import { lingerSeconds } from './urls.ts'

/** No subscription has a colon in its name. */
export const STREAM_CLAIM = ':stream'

/** After a failover, processes that are stuck with the old database must leave the broker to those of the new. */
const MAX_SILENCE_MS = 8000

/** A process of this very database runs the subscription $1 and has not been refused, so the consumer may be that one. */
const MAY_BE_OURS = `$2 = 'original' and exists (
  select from ${LIVE_PROCESSES} p where details -> 'subscriptions' ? $1
    and (details -> 'broker' = 'true' or details ->> 'brokerError' not like 'subscription_conflict%'))`

export type Rival = 'other' | 'original'

export interface Claim {
  owner: string
  takesOver: boolean
  /** Whom it has been refused for, if only an operator can end that. */
  barredBy: Rival | null
  /** A process of this very database has held it a moment ago. */
  vouched: boolean
}

/** The claims of one process. */
export class Claims {
  readonly #admitted = new Set<string>()
  readonly #loop: Loop
  /** SQL for how long the broker may show a process that is no longer there. */
  readonly #linger: string
  #heldAtMs = 0

  constructor(
    private readonly pool: pg.Pool,
    private readonly source: string,
    logger: Logger,
    amqpUrl: string | undefined,
  ) {
    this.#linger = `interval '${lingerSeconds(amqpUrl)} seconds'`
    this.#loop = new Loop({
      duty: 'claims',
      logger,
      everyMs: 3000,
      pass: () => this.#hold([...this.#admitted]),
    })
  }

  start = (): void => this.#loop.start()
  stop = (): Promise<void> => this.#loop.stop()

  isAdmitted = (name: string): boolean => this.#admitted.has(name)

  /** False while this process has not reached its database for a while. */
  get areFresh(): boolean {
    return steadyNow() - this.#heldAtMs < MAX_SILENCE_MS
  }

  async read(name: string): Promise<Claim> {
    const { rows } = await this.pool.query<Claim>(
      `insert into tandem.claims as c (name, owner) values ($1, $2 || ' in ' || current_database())
       on conflict (name) do update set owner = c.owner
       returning owner, takes_over as "takesOver", case when barred then rival end as "barredBy",
         coalesce(instance = tandem.instance() and held_at > now() - ${this.#linger}, false) as vouched`,
      [name, this.source],
    )
    return rows[0] as Claim
  }

  /** Admits this process, or records and gives the rival that keeps it out. */
  async seek(name: string, claim: Claim, isOccupied: () => Promise<boolean>): Promise<Rival | undefined> {
    if (claim.barredBy) return this.refuse(name, claim.barredBy)
    // Read again, since a process of this database says that it holds the claim before the broker shows it.
    const isTrusted = claim.takesOver || claim.vouched || this.#admitted.has(name)
    if (!isTrusted && (await isOccupied()) && !(await this.read(name)).vouched)
      return this.refuse(name, 'original')
    await this.pool.query(
      `update tandem.claims set instance = tandem.instance(), held_at = now(), takes_over = takes_over and not $2,
         rival = null, refused_since = null, refused_at = null where name = $1 and not barred`,
      [name, claim.takesOver],
    )
    this.#admitted.add(name)
    this.#heldAtMs = steadyNow()
    return undefined
  }

  async refuse(name: string, rival: Rival): Promise<Rival> {
    this.#admitted.delete(name)
    await this.pool.query(
      `update tandem.claims set rival = $2, held_at = null, refused_at = now(),
         refused_since = case when barred then refused_since
           when refused_at > now() - interval '10 seconds' then
             greatest(refused_since, case when ${MAY_BE_OURS} then now() - interval '10 seconds' end)
           else now() end,
         barred = barred or (refused_at > now() - interval '10 seconds' and refused_since < now() - ${this.#linger}
           and not (${MAY_BE_OURS})) is true
       where name = $1 and not takes_over and (held_at > now() - ${this.#linger} and instance = tandem.instance() and $2 = 'original') is not true`,
      [name, rival],
    )
    return rival
  }

  async #hold(names: string[]): Promise<void> {
    if (names.length === 0) return
    await this.pool.query(
      `update tandem.claims set instance = tandem.instance(), held_at = now(),
         barred = barred and rival = 'other' where name = any ($1)`,
      [names],
    )
    this.#heldAtMs = steadyNow()
  }
}
