import { randomUUID } from 'node:crypto'
import type { Sql } from '../database/sql.ts'

/** A lapsed row tells others that its process died. After this long, somebody has taken its lanes over. */
const KEEP_LAPSED = `interval '7 days'`

/** A process's claims last for as long as its one row in inbox_workers, so no lane is ever renewed. */
export class Lease {
  readonly id = randomUUID()
  #renewedAt = -Infinity
  /** By the database's clock. It outlasts the row, which the test kit deletes after each call. */
  #startedAt: string | undefined

  constructor(
    private readonly sql: Sql,
    private readonly ms: number,
    private readonly known: () => object,
  ) {}

  /** Before a claim. After a stall or an outage, others would take what it claims for a dead process's. */
  async require(): Promise<void> {
    if (performance.now() - this.#renewedAt > this.ms / 2) await this.renewAndFindWork([])
  }

  /** Gives those of these subscriptions that may have something to do. It writes only when a fifth of the lease has passed. */
  async renewAndFindWork(subscriptions: string[]): Promise<string[]> {
    this.#startedAt ??= (await this.sql<{ now: string }>('select to_json(now()) as now'))[0]?.now
    const askedAt = performance.now()
    const due = askedAt - this.#renewedAt > this.ms / 5
    const busy = await this.sql<{ name: string }>(
      `with renewed as (
         insert into tandem.inbox_workers (id, knows, started_at, alive_until)
         select $1, $2, $7, now() + $3::integer * interval '1 millisecond' where $4
         on conflict (id) do update set alive_until = excluded.alive_until
       ), forgotten as (
         delete from tandem.inbox_workers where $5 and alive_until < now() - ${KEEP_LAPSED} and id <> $1
       )
       select name from jsonb_array_elements_text($6) name where tandem.has_work(name, $1)`,
      this.id,
      JSON.stringify(this.known()),
      this.ms,
      due,
      this.#renewedAt === -Infinity,
      JSON.stringify(subscriptions),
      this.#startedAt ?? null,
    )
    if (due) this.#renewedAt = askedAt
    return busy.map(({ name }) => name)
  }

  /** Frees whatever the process still holds, and blames no message for that. */
  async end(): Promise<void> {
    if (this.#renewedAt === -Infinity) return
    this.#renewedAt = -Infinity
    await this.sql('delete from tandem.inbox_workers where id = $1', this.id)
  }
}
