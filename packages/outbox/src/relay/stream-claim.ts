import type pg from 'pg'
import { type Claims, STREAM_CLAIM } from '../broker/claims.ts'
import type { Declarer } from '../broker/declarer.ts'
import { streamLock } from '../broker/layout.ts'
import type { Logger } from '../runtime/logger.ts'

export const COPY_HELD_BACK =
  'this database seems to be a copy: another live database has been found with its stream id, so it publishes nothing. ' +
  'Unless it is to publish to the same subscribers, first give it another broker or exchange. Then'

/** Keeps a copy of a running sender's database from publishing to that sender's subscribers. */
export class StreamClaim {
  error: string | undefined

  constructor(
    private readonly pool: pg.Pool,
    private readonly claims: Claims,
    private readonly exchange: string,
    private readonly logger: Logger,
  ) {}

  /** Whether this relay may take the lease. */
  async seek(declarer: Declarer): Promise<boolean> {
    const { claims } = this
    if (claims.isAdmitted(STREAM_CLAIM)) return true
    const rival = await claims.seek(
      STREAM_CLAIM,
      await claims.read(STREAM_CLAIM),
      async () => !(await this.#lock(declarer)),
    )
    const error = rival && `${COPY_HELD_BACK}: tandem stream renew-id`
    if (error && !this.error) this.logger.warn({ error }, 'relay waits for another with its stream id')
    this.error = error
    return !rival
  }

  /**
   * Every admitted relay calls this now and then, so that one of them holds the lock. It is left to the one with
   * the lease, since each try in vain is an error in the broker's log.
   */
  async keep(declarer: Declarer, holder: string): Promise<void> {
    const { rowCount } = await this.pool.query(
      'select from tandem.relay where holder <> $1 and lease_until > now()',
      [holder],
    )
    await (rowCount ? declarer.unlock() : this.#lock(declarer))
  }

  async #lock(declarer: Declarer): Promise<boolean> {
    const { rows } = await this.pool.query<{ id: string }>('select id from tandem.stream')
    return declarer.lock(streamLock(this.exchange, rows[0]?.id ?? ''))
  }
}
