import type pg from 'pg'
import { TandemError } from '../errors.ts'
import type { Logger } from '../runtime/logger.ts'

const RECHECK_MS = 10_000

/**
 * Consumers recognise a repeat by its source and id, so an outbox must go out under one source for ever.
 * The first relay claims it. Of two that start at once, the second waits for the row and sees the claim.
 */
export async function claimSource(pool: pg.Pool, source: string): Promise<void> {
  const { rows } = await pool.query<{ source: string }>(
    'update tandem.relay set claimed_source = coalesce(claimed_source, $1) returning claimed_source as source',
    [source],
  )
  const claimed = rows[0]?.source
  if (claimed === source) return
  throw new TandemError(
    'source_conflict',
    `This database's outbox is published as ${claimed}, so a relay of ${source} cannot run on it. Give ` +
      `${source} a database of its own, or let the relay of ${claimed} publish for both. To rename ` +
      `the source, stop the writers, let the outbox drain, stop the relays, and run: ` +
      `update tandem.relay set claimed_source = '${source}'`,
  )
}

/**
 * Returns a function to call on each write. It warns, once, a service whose messages go out under another
 * name than its own. It looks in the background, and only until a relay has claimed the outbox.
 */
export function createSourceCheck(pool: pg.Pool, source: string, logger: Logger): () => void {
  let checkAt = 0
  const check = async () => {
    const { rows } = await pool.query<{ source: string | null }>(
      'select claimed_source as source from tandem.relay',
    )
    const publishedAs = rows[0]?.source
    if (!publishedAs) return
    checkAt = Infinity
    if (publishedAs !== source)
      logger.warn({ source, publishedAs }, "messages go out under the source of this database's relay")
  }
  return () => {
    if (performance.now() < checkAt) return
    checkAt = performance.now() + RECHECK_MS
    check().catch(() => {})
  }
}
