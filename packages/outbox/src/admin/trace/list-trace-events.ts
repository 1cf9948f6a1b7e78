import type { Change } from '../edit/types.ts'
import type { RecordedAction } from '../read/row-types.ts'
import { latestChange } from '../record.ts'
import type { Table } from '../tables.ts'
import type { Lost } from './list-absences.ts'
import { type CheckedBack, type Conversation, placeOf, type Traced } from './read-conversation.ts'
import type { TraceEvent } from './types.ts'

/** Without a time, it has not happened. */
type Happening = [at: string | null, kind: TraceEvent['kind'], text: string]

/** The order of one message's events within a millisecond. */
const KINDS: TraceEvent['kind'][] = [
  'prepared',
  'scheduled',
  'checked',
  'committed',
  'enqueued',
  'published',
  'received',
  'failed',
  'parked',
  'action',
  'saga',
]
const rank = ({ kind }: TraceEvent) => (KINDS.includes(kind) ? KINDS.indexOf(kind) : KINDS.length)

/** All events, oldest first. At equal times the older message goes first, so a cause precedes its reply. */
export function listTraceEvents(all: Conversation[], lost: Lost[]): TraceEvent[] {
  const time = ({ at }: TraceEvent) => Date.parse(at)
  const events = [...all.flatMap((here) => eventsIn(here, all)), ...lost.map(tellLoss)].sort(
    (a, b) => time(a) - time(b),
  )
  const ids = [...new Set(events.map(({ messageId }) => messageId))]
  const age = ({ messageId }: TraceEvent) => ids.indexOf(messageId)
  return events.sort((a, b) => time(a) - time(b) || age(a) - age(b) || rank(a) - rank(b))
}

function eventsIn(conversation: Conversation, all: Conversation[]): TraceEvent[] {
  const eventsOf = <T extends Table>(table: T, rows: Traced<T>[], tell: (row: Traced<T>) => Happening[]) =>
    rows.flatMap((row) =>
      [...tell(row), ...row.actions.flatMap(tellAction), tellErasure(row)].flatMap(([at, kind, text]) =>
        at ? [{ at, kind, text, ...placeOf(conversation, table, row) }] : [],
      ),
    )
  return [
    ...eventsOf('held', conversation.held, tellHeld),
    ...eventsOf('inbox', conversation.inbox, tellInbox),
    ...eventsOf('outbox', conversation.outbox, (row) => tellOutbox(row, conversation, all)),
    ...tellSagas(conversation),
  ]
}

const tellErasure = ({ erasedAt }: Traced<Table>): Happening => [erasedAt, 'erased', 'lost its contents']

function tellLoss({ at, why, database, table, messageId, type, subscription }: Lost): TraceEvent {
  return { at, kind: 'lost', text: `lost, because ${why}`, database, table, messageId, type, subscription }
}

function tellSagas({ database, sagas, strays }: Conversation): TraceEvent[] {
  const entries = [
    ...sagas.flatMap(({ name, log }) => log.map((entry) => ({ name, ...entry }))),
    ...strays.map((stray) => ({
      ...stray,
      kind: 'ignored',
      text: `ignored ${stray.type}: it answers nothing that the saga sent`,
    })),
  ]
  return entries.map(({ name, at, kind, text, messageId, type }) => {
    const sent = kind === 'sent' || kind === 'undo_sent'
    const place = sent
      ? ({ table: 'outbox', subscription: null } as const)
      : ({ table: 'inbox', subscription: name } as const)
    return { at, kind: 'saga', text: `saga ${name}: ${text}`, database, messageId, type, ...place }
  })
}

function tellHeld({
  createdAt,
  deliverAt,
  decidedAt,
  decidedBy,
  status,
  checkLog,
}: Traced<'held'>): Happening[] {
  return [
    deliverAt ? [createdAt, 'scheduled', `scheduled for ${deliverAt}`] : [createdAt, 'prepared', 'prepared'],
    ...checkLog.flatMap(tellCheck),
    status === 'committed'
      ? [decidedAt, 'committed', `committed by the ${decidedBy}`]
      : [decidedAt, 'rolled_back', `rolled back by the ${decidedBy}`],
  ]
}

function tellCheck({ at: time, checks, request, error, parked }: CheckedBack): Happening[] {
  const at = new Date(time).toISOString()
  return [
    request
      ? [at, 'failed', `the service failed to carry out the ${request}: ${error}`]
      : [at, 'checked', `check-back ${checks}: ${error ?? 'not decided yet'}`],
    [parked ? at : null, 'parked', `parked (${request ? 'request_failed' : 'checks_exhausted'})`],
  ]
}

function tellOutbox(row: Traced<'outbox'>, here: Conversation, all: Conversation[]): Happening[] {
  // A reply is written a moment before its cause is marked finished, but the two commit together.
  const causes = here.inbox.filter(({ messageId }) => messageId === row.causationId)
  const committedAt = causes.length === 1 ? causes[0]?.finishedAt : null
  const enqueuedAt = committedAt && committedAt > row.createdAt ? committedAt : row.createdAt

  // The relay records a confirm late, often after the message has arrived.
  const republished = row.actions.some(({ action }) => action === 'outbox.republish')
  const copies = all.flatMap(({ inbox }) => inbox).filter(({ messageId }) => messageId === row.messageId)
  const arrivals = republished ? [] : copies.map(({ createdAt }) => createdAt)
  const publishedAt = row.publishedAt && [row.publishedAt, ...arrivals].sort()[0]
  return [
    [enqueuedAt, 'enqueued', 'written to the outbox'],
    [publishedAt ?? null, 'published', 'confirmed by the broker'],
    [
      row.status === 'discarded' ? (latestChange(row.actions)?.actedAt ?? null) : null,
      'discarded',
      'discarded',
    ],
  ]
}

function tellInbox(row: Traced<'inbox'>): Happening[] {
  const endings: Record<typeof row.status, Happening[]> = {
    pending: [],
    parked: [[row.failedAt ?? row.createdAt, 'parked', `parked (${row.parkedReason})`]],
    done: [[row.finishedAt, 'done', 'applied']],
    compensated: [[row.finishedAt, 'compensated', `compensated (${row.compensationReason})`]],
    discarded: [[row.finishedAt, 'discarded', 'discarded']],
    expired: [[row.finishedAt, 'expired', 'expired']],
  }
  return [
    [
      row.createdAt,
      'received',
      `received by ${row.subscription}${row.version > 1 ? `, as version ${row.version}` : ''}`,
    ],
    ...row.failures.map(
      ({ failedAt, attempt, kind, error, repeats }): Happening => [
        failedAt,
        'failed',
        `attempt ${attempt}, ${kind}${repeats > 1 ? ` (${repeats} times)` : ''}: ${error}`,
      ],
    ),
    ...endings[row.status],
  ]
}

function tellAction({
  actedAt,
  action,
  actor,
  note,
  changes,
  parkedAt,
  parkedReason,
}: RecordedAction): Happening[] {
  const what = changes?.length ? ` (${changes.map(tellChange).join(', ')})` : ''
  return [
    [parkedAt, 'parked', `parked (${parkedReason})`],
    [actedAt, 'action', `${action.replace('.', ' ')} by ${actor}${note ? `: ${note}` : ''}${what}`],
  ]
}

const tellChange = ({ path, before, after }: Change) =>
  `${path} from ${before ?? 'absent'} to ${after ?? 'absent'}`
