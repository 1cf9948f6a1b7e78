import type { Handler } from './handler.ts'
import { MAX_DEATHS, refuseToRun } from './outcome.ts'
import { MAX_KEYS_IN_SHARE, type Shares } from './shares.ts'
import type { SubscriptionDefinition } from './subscription.ts'
import type { Failure, InboxRow } from './types.ts'

export type Rows = [InboxRow, ...InboxRow[]]

/**
 * Claimed messages that share a transaction, or one that is to be parked without running.
 * `alone` is for one whose shared transaction has failed.
 */
export type Job<Tx> = { claimId: string; rows: Rows; alone?: true } & (
  | { handler: Handler<Tx> }
  | { refusal: Failure }
)

export interface Planner<Tx> {
  subscription: SubscriptionDefinition<Tx>
  middleware: unknown[]
  shares: Shares | undefined
}

/**
 * A message that met a lock or a bug, or may have killed a process, would do the same to its companions.
 * Under a rate limit, a transaction that failed would have no permits for running its messages again.
 */
export function mayShare<Tx>({ subscription }: Planner<Tx>, handler: Handler<Tx>, row: InboxRow): boolean {
  const suspect = row.compensation_reason !== null || row.quarantined || row.outages > 0 || row.probe
  const willing = Boolean(handler.handleBatch) || (handler.transaction && row.attempts === 0)
  return willing && !suspect && !subscription.rateLimit
}

/** What must be equal among companions: a middleware may set their transaction up for one tenant. */
export const headersOf = <Tx>({ middleware }: Planner<Tx>, row: InboxRow): string =>
  middleware.length > 0 ? JSON.stringify({ ...row.headers, tracestate: undefined }) : ''

/** Plain handlers share a transaction only when there are more messages than `slots` for them. */
export function planJobs<Tx>(planner: Planner<Tx>, claimId: string, rows: InboxRow[], slots = 1): Job<Tx>[] {
  const { subscription, shares } = planner
  const jobs: Job<Tx>[] = []
  const batches = new Map<string, Rows>()
  const seen = new Map<string, number>()
  const shareSize = Math.min(shares?.size ?? 1, MAX_KEYS_IN_SHARE, Math.ceil(rows.length / slots))
  for (const row of rows) {
    const handler = handlerFor(subscription, row)
    if ('outcome' in handler) {
      jobs.push({ claimId, rows: [row], refusal: handler })
      continue
    }
    const room = handler.handleBatch ? Infinity : shareSize
    if (room === 1 || !mayShare(planner, handler, row)) {
      jobs.push({ claimId, rows: [row], handler })
      continue
    }
    // Retries go together, away from first attempts. So does each key's second message, when unordered.
    const turn = row.key === null ? 0 : (seen.get(row.key) ?? 0)
    if (row.key !== null) seen.set(row.key, turn + 1)
    const name = `${row.attempts > 0} ${turn} ${row.version} ${headersOf(planner, row)} ${row.type}`
    const open = batches.get(name)
    if (open && open.length < room) {
      open.push(row)
      continue
    }
    const batch: Rows = [row]
    batches.set(name, batch)
    jobs.push({ claimId, rows: batch, handler })
  }
  return jobs
}

/** The schema is checked again here: the row may have been stored by another version, or replayed. */
function handlerFor<Tx>(subscription: SubscriptionDefinition<Tx>, row: InboxRow): Handler<Tx> | Failure {
  if (row.unreadable) return refuseToRun(row, 'unreadable', 'The message is still unreadable')
  if (row.deaths >= MAX_DEATHS) {
    return refuseToRun(row, 'deaths', `A process died ${row.deaths} times while it held this message`)
  }
  const match = subscription.match(row)
  if (!match)
    return refuseToRun(
      row,
      'unknown_type',
      `Subscription ${subscription.name} has no handler for ${row.type}`,
    )
  if (typeof match === 'string') return refuseToRun(row, 'invalid', match)
  if (row.compensation_reason !== null && !match.compensate) {
    return refuseToRun(row, 'compensation_failed', `${row.type} has no compensation`)
  }
  return match
}
