import { CONTROL_PREFIX } from '../../saga/control.ts'
import { cureCommand } from '../../stream/cure.ts'
import { typeAndVersion } from '../fuse/read-waiting.ts'
import { takesRoute } from '../read/read-routes.ts'
import { whoAndWhy } from '../record.ts'
import type { Table } from '../tables.ts'
import { type Conversation, placeOf, type Traced } from './read-conversation.ts'
import type { Wait } from './types.ts'

type Reason = Pick<Wait, 'kind' | 'text'> & Partial<Pick<Wait, 'until' | 'blockedBy'>>

/** What each unfinished message of one database waits for. `all` is where its messages may have arrived. */
export function listWaits(here: Conversation, all: Conversation[]): Wait[] {
  const waitsOf = <T extends Table>(table: T, rows: Traced<T>[], explain: (row: Traced<T>) => Reason[]) =>
    rows.flatMap((row) =>
      explain(row).map((reason) => ({
        until: null,
        blockedBy: null,
        ...reason,
        ...placeOf(here, table, row),
      })),
    )
  return [
    ...waitsOf('held', here.held, (row) => (row.decidedAt ? [] : [explainHeld(row)])),
    ...waitsOf('outbox', here.outbox, (row) =>
      row.status === 'pending' ? [explainOutbox(row, here)] : explainInTransit(row, here, all),
    ),
    ...waitsOf('inbox', here.inbox, (row) => (row.finishedAt ? [] : explainUnfinished(row, here))),
  ]
}

const because = (error: string | null) => (error ? `: ${error}` : '')

function explainHeld({
  type,
  status,
  requested,
  checks,
  deliverAt,
  nextCheckAt,
  lastError,
}: Traced<'held'>): Reason {
  if (status === 'scheduled') {
    const text = type.startsWith(CONTROL_PREFIX)
      ? 'the saga’s timeout, unless a reply comes first'
      : 'its time of delivery'
    return { kind: 'schedule', text, until: deliverAt }
  }
  if (requested && !nextCheckAt) {
    const text = `an operator to ask again, since its service failed to carry out the ${requested}`
    return { kind: 'operator', text: text + because(lastError) }
  }
  if (requested) return { kind: 'worker', text: `its service to carry out an operator's ${requested}` }
  if (status === 'parked') {
    const text = `an operator to commit it or roll it back, after ${checks} checks without an answer`
    return { kind: 'operator', text: text + because(lastError) }
  }
  const text = `a decision from outside, such as a payment (checks so far: ${checks})${because(lastError)}`
  return { kind: 'decision', text, until: nextCheckAt }
}

function explainOutbox(row: Traced<'outbox'>, { processes }: Conversation): Reason {
  if (row.blockedBy) return behind(row.blockedBy)
  if (row.nextAttemptAt) {
    return {
      kind: 'broker',
      text: `the broker, which refused it${because(row.lastError)}`,
      until: row.nextAttemptAt,
    }
  }
  const relays = processes.filter(({ role }) => role === 'relay')
  if (relays.length === 0) return { kind: 'relay', text: 'the relay, but none is alive' }
  if (relays.some(({ broker }) => broker)) return { kind: 'relay', text: 'the relay' }
  return { kind: 'broker', text: 'the broker, which the relay cannot publish to' }
}

function explainInTransit(row: Traced<'outbox'>, here: Conversation, all: Conversation[]): Reason[] {
  if (row.erasedAt) return []
  const routes = here.routes.filter((route) => takesRoute(row, route))
  if (row.publishedAt && routes.length === 0 && here.stream.untaken.some(({ type }) => type === row.type))
    return [{ kind: 'subscriber', text: `a first subscriber, since nobody takes ${row.type}` }]
  return routes.flatMap(({ source, subscription, queue }): Reason[] => {
    const receivers = all.filter((there) => there.subscriptions.some(({ name }) => name === subscription))
    const arrived = receivers
      .flatMap((there) => there.inbox)
      .some(
        (copy) =>
          copy.messageId === row.messageId && copy.subscription === subscription && copy.source === source,
      )
    if (arrived) return []
    const resend = explainResend(row, subscription, here, receivers)
    if (resend) return [resend]
    const seen = here.queues.find((one) => one.subscription === subscription)
    const unattended = seen !== undefined && seen.consumers === 0 && seen.depth > 0
    // Without the subscriber's database, only a queue that nobody reads shows that it has not arrived.
    if (receivers.length === 0 && !unattended) return []
    const hint = unattended
      ? ', which has no consumer'
      : ' (if this lasts, reconcile tells whether it is lost)'
    return [{ kind: 'broker', text: `the broker to deliver it from queue ${queue}${hint}` }]
  })
}

/** Past a gap a subscriber stores nothing, so all that it lacks waits for the resend, lost or not. */
function explainResend(
  { number }: Traced<'outbox'>,
  subscription: string,
  { stream, processes }: Conversation,
  receivers: Conversation[],
): Reason | undefined {
  const subscriber = stream.subscribers.find(({ name }) => name === subscription)
  const cursor = receivers
    .flatMap(({ cursors }) => cursors)
    .find((one) => one.subscription === subscription && one.stream === stream.id)
  const reached = (cursor ? cursor.reached : subscriber?.acknowledged) ?? 0
  const lacks = number === null ? receivers.length > 0 : number > reached
  if (!(cursor ?? subscriber)?.gap || !lacks) return undefined

  const resend = `a resend to ${subscription}, which has a gap after number ${reached}`
  if (subscriber?.missing) {
    const command = cureCommand({ action: 'accept-loss', subscription })
    return {
      kind: 'resend',
      text: `${resend} that cannot be filled. To go on without those messages: ${command}`,
    }
  }
  const sending = processes.some(({ active, broker }) => active && broker)
  return { kind: 'resend', text: sending ? resend : `${resend}, but no relay is sending` }
}

/** A pause is said beside whatever else would still stop the message, since mending that alone changes nothing. */
function explainUnfinished(row: Traced<'inbox'>, here: Conversation): Reason[] {
  const reason = explainInbox(row, here)
  if (!row.paused) return [reason]
  const by = here.subscriptions.find(({ name }) => name === row.subscription)?.pausedBy
  const text = `subscription ${row.subscription} to be resumed${by ? `, since ${whoAndWhy(by)} paused it` : ''}`
  const pause: Reason = { kind: 'paused', text }
  return reason.kind === 'operator' || row.blockedBy?.status === 'parked' ? [pause, reason] : [pause]
}

function explainInbox(row: Traced<'inbox'>, { processes }: Conversation): Reason {
  const { subscription, lastError } = row
  if (row.status === 'parked') {
    return {
      kind: 'operator',
      text: `an operator, since it is parked (${row.parkedReason})${because(lastError)}`,
    }
  }
  if (row.blockedBy) return behind(row.blockedBy)
  if (row.unknownSince) {
    const text = `a process of ${subscription} that knows ${typeAndVersion(row)}, or else to be parked`
    return { kind: 'unknown_type', text, until: row.nextAttemptAt }
  }
  const alive = processes.some((process) => process.subscriptions.includes(subscription))
  if (row.fuse?.blown) {
    const text = `fuse ${row.fuse.id} to close${alive ? '' : ', but no worker is alive to probe it'}`
    return { kind: 'fuse', text: text + because(lastError) }
  }
  if (!alive) return { kind: 'worker', text: `a worker of ${subscription}, but none is alive` }
  if (row.fuse) return { kind: 'worker', text: `a worker of ${subscription}, now that its fuse has closed` }
  if (row.compensationReason) return { kind: 'worker', text: `its compensation (${row.compensationReason})` }
  if (lastError)
    return { kind: 'retry', text: `a retry, after it failed: ${lastError}`, until: row.nextAttemptAt }
  return {
    kind: 'worker',
    text: row.running ? 'its handler, which is running' : `a worker of ${subscription}`,
  }
}

function behind(blockedBy: NonNullable<Wait['blockedBy']>): Reason {
  const { messageId, type, status, lastError } = blockedBy
  const text = `the earlier message ${messageId} (${type}), which is ${status}${because(lastError)}`
  return { kind: 'earlier_message', text, blockedBy }
}
