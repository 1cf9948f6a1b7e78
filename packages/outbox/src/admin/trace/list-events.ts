import type { RecordedAction, Table, TraceEvent } from '../types.ts'
import { type Conversation, placeOf, type Traced } from './read-conversation.ts'

/** Without a time, it has not happened. */
type Happening = [at: string | null, kind: TraceEvent['kind'], text: string]

export function listEvents(conversation: Conversation): TraceEvent[] {
  const eventsOf = <T extends Table>(table: T, rows: Traced<T>[], tell: (row: Traced<T>) => Happening[]) =>
    rows.flatMap((row) =>
      [...tell(row), ...row.actions.map(tellAction)].flatMap(([at, kind, text]) =>
        at ? [{ at, kind, text, ...placeOf(conversation, table, row) }] : [],
      ),
    )
  return [
    ...eventsOf('held', conversation.held, tellHeld),
    ...eventsOf('inbox', conversation.inbox, tellInbox),
    ...eventsOf('outbox', conversation.outbox, tellOutbox),
  ]
}

function tellHeld({ createdAt, deliverAt, decidedAt, decidedBy, status }: Traced<'held'>): Happening[] {
  return [
    deliverAt ? [createdAt, 'scheduled', `scheduled for ${deliverAt}`] : [createdAt, 'prepared', 'prepared'],
    status === 'committed'
      ? [decidedAt, 'committed', `committed by the ${decidedBy}`]
      : [decidedAt, 'rolled_back', `rolled back by the ${decidedBy}`],
  ]
}

function tellOutbox({ createdAt, publishedAt }: Traced<'outbox'>): Happening[] {
  return [
    [createdAt, 'enqueued', 'written to the outbox'],
    [publishedAt, 'published', 'confirmed by the broker'],
  ]
}

function tellInbox(row: Traced<'inbox'>): Happening[] {
  const endings: Record<typeof row.status, Happening[]> = {
    pending: [],
    parked: [[row.failedAt ?? row.createdAt, 'parked', `parked (${row.parkedReason})`]],
    done: [[row.finishedAt, 'done', 'applied']],
    compensated: [[row.finishedAt, 'compensated', `compensated (${row.compensationReason})`]],
    discarded: [[row.finishedAt, 'discarded', 'discarded']],
  }
  return [
    [row.createdAt, 'received', `received by ${row.subscription}`],
    ...row.failures.map(
      ({ failedAt, attempt, kind, error }): Happening => [
        failedAt,
        'failed',
        `attempt ${attempt}, ${kind}: ${error}`,
      ],
    ),
    ...endings[row.status],
  ]
}

function tellAction({ actedAt, action, actor, note }: RecordedAction): Happening {
  return [actedAt, 'action', `${action.replace('.', ' ')} by ${actor}${note ? `: ${note}` : ''}`]
}
