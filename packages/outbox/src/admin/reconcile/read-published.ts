import { iso, select, selectOne } from '../select.ts'
import type { NamedDatabase } from '../tables.ts'
import { CHUNK_ROWS } from './options.ts'

export interface Published {
  position: string
  messageId: string
  type: string
  key: string | null
  correlationId: string | null
  publishedAt: string
  /** Confirmed before the check began, and so ahead of any marker. */
  settled: boolean
}

/** The outbox in order, without what is erased, and when the reading began, by that database's clock. */
export async function* readPublished({ pool }: NamedDatabase, inboxRetentionMs: number) {
  const { began, last } = await selectOne<{ began: string; last: string | null }>(
    pool,
    `select to_json(clock_timestamp()) as began, max(position)::text as last from tandem.outbox`,
  )
  for (let after = '0'; ; ) {
    // Up to an hour short of the inbox's memory, which goes on forgetting while this runs, by another clock.
    const rows = await select<Published & { remembered: boolean }>(
      pool,
      `select o.position::text, message_id as "messageId", type, key, correlation_id as "correlationId",
              ${iso('published_at')} as "publishedAt", published_at < $3 as settled,
              erased_at is null and created_at > now() - $4::float8 * interval '1 millisecond' as remembered
       from tandem.outbox o where position > $1 and position <= $2 order by o.position limit ${CHUNK_ROWS}`,
      [after, last, began, inboxRetentionMs - Math.min(3_600_000, inboxRetentionMs / 10)],
    )
    yield { began, chunk: rows.filter((row) => row.publishedAt !== null && row.remembered) }
    const end = rows[CHUNK_ROWS - 1]
    if (!end) return
    after = end.position
  }
}
