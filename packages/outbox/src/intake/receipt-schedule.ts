import { setImmediate as nextTurn } from 'node:timers/promises'
import { pgSql, type Queryable, type Sql } from '../database/sql.ts'
import { describeError } from '../runtime/describe-error.ts'
import type { Logger } from '../runtime/logger.ts'
import { Loop } from '../runtime/loop.ts'
import { MAX_STREAMS, type Receipt } from '../stream/receipt.ts'
import type { BatchStore } from './batch-store.ts'
import { BEGINNINGS } from './beginnings.ts'

interface Member {
  batches: Pick<BatchStore<unknown>, 'takeUnsaved' | 'forgetCursors'>
  sendReceipt(): void
}

type Standing = Required<Pick<Receipt, 'cursors' | 'began'>>

/** Has all of a process's subscriptions send their receipts together, so that two statements serve any number. */
export class ReceiptSchedule {
  readonly #sql: Sql
  readonly #loop: Loop
  readonly #members = new Map<string, Member>()
  #next: { names: string[]; standings: Promise<Map<string, Standing>> } | undefined

  constructor(
    pool: Queryable,
    private readonly logger: Logger,
  ) {
    this.#sql = pgSql(pool)
    // Relays that share a queue take receipts in turn. At one pace or in one order, each might always get the same.
    const everyMs = 1500 + Math.random() * 500
    this.#loop = new Loop({ duty: 'receipts', logger, everyMs, pass: () => this.#round() })
  }

  start = (): void => this.#loop.start()
  stop = (): Promise<void> => this.#loop.stop()

  add(name: string, member: Member): void {
    this.#members.set(name, member)
  }

  /** From the database each time: another process may be the consumer, and a restore moves cursors back. */
  async standingOf(name: string): Promise<Standing> {
    this.#next ??= { names: [], standings: this.#readStandings() }
    this.#next.names.push(name)
    return (await this.#next.standings).get(name) as Standing
  }

  async #round(): Promise<void> {
    await this.#saveMarkers()
    const members = [...this.#members.values()]
    while (members.length > 0) members.splice(Math.random() * members.length, 1)[0]?.sendReceipt()
  }

  async #saveMarkers(): Promise<void> {
    const moves = [...this.#members].flatMap(([name, { batches }]) => {
      const move = batches.takeUnsaved()
      return move ? { name, ...move } : []
    })
    if (moves.length === 0) return
    // It waits for no subscription's lock, since it holds those of the others meanwhile.
    const saved = await this.#sql<{ name: string; moved: boolean }>(
      `select name, case when pg_try_advisory_xact_lock(hashtext('tandem.inbox'), hashtext(name))
                    then tandem.move_cursors(name, before, after) else false end as moved
       from jsonb_to_recordset($1) m (name text, before jsonb, after jsonb)`,
      JSON.stringify(moves),
    ).catch((error: unknown) => {
      this.logger.warn(describeError(error), 'markers not saved')
      return moves.map(({ name }) => ({ name, moved: false }))
    })
    for (const { name, moved } of saved) if (!moved) this.#members.get(name)?.batches.forgetCursors()
  }

  async #readStandings(): Promise<Map<string, Standing>> {
    await nextTurn()
    const names = this.#next?.names
    this.#next = undefined
    const rows = await this.#sql<Standing & { name: string }>(
      `select name, ${BEGINNINGS} as began, (
         select coalesce(jsonb_object_agg(stream, state), '{}')
         from (select * from tandem.cursors where subscription = name order by heard_at desc limit $2) latest) as cursors
       from jsonb_array_elements_text($1) asked (name) left join tandem.subscriptions using (name)`,
      JSON.stringify(names),
      MAX_STREAMS,
    )
    return new Map(rows.map((row) => [row.name, row]))
  }
}
