import { describeConflict } from '../../intake/ownership.ts'
import { COPY_HELD_BACK } from '../../relay/stream-claim.ts'
import { cureCommand, type StreamCure } from '../../stream/cure.ts'
import type { Process, Status } from '../read/status-types.ts'

export interface StreamProblem {
  kind:
    | 'gap_open'
    | 'gap_unfillable'
    | 'subscriber_silent'
    | 'subscriber_behind'
    | 'sender_restored'
    | 'sender_cloned'
    | 'no_receipts'
    | 'no_subscriber'
    | 'subscription_conflict'
    | 'history_incomplete'
    | 'publish_refused'
  /** With a `cure`, it ends with the command. */
  text: string
  cure?: StreamCure
}

/** Receipts come every 2 seconds, so a healthy subscriber is a few seconds behind whatever `maxAgeMs` asks. */
const RECEIPT_MARGIN_MS = 6000

const seconds = (ms: number) => `${Math.round(ms / 1000)} s`

/** Silence and lag mean nothing while nobody listens. */
export const isListening = (processes: Process[]) =>
  processes.some(({ active, broker, receipts, streamError }) => active && broker && receipts && !streamError)

export function findStreamProblems(
  { stream, cursors, processes, queues }: Status,
  maxAgeMs: number,
): StreamProblem[] {
  const problems: StreamProblem[] = []
  const report = (kind: StreamProblem['kind'], text: string, cure?: StreamCure) =>
    problems.push(cure ? { kind, text: `${text}: ${cureCommand(cure)}`, cure } : { kind, text })
  const isOverdue = (ms: number | null): ms is number =>
    isListening(processes) && ms !== null && ms > Math.max(maxAgeMs, RECEIPT_MARGIN_MS)

  for (const { subscription, rival } of stream.conflicts)
    report('subscription_conflict', describeConflict(subscription, rival), {
      action: 'take-over',
      subscription,
    })
  // A subscriber that starts with its sender is heard within the margin.
  for (const { type, messages, oldestAgeMs } of stream.untaken) {
    if (oldestAgeMs <= Math.min(maxAgeMs, RECEIPT_MARGIN_MS)) continue
    report(
      'no_subscriber',
      `nobody takes ${type}, and the outbox keeps ${messages} of them for its first subscriber. Start one, or list ` +
        "the type in the relay's unsubscribedTypes if it needs none, or only consumers that are not Tandem's read it",
    )
  }
  // One refusal may be a queue's change of leader. A refused queue is reported with its own cure.
  if (
    stream.refused &&
    stream.refused.attempts > 1 &&
    !queues.some(({ error }) => error === stream.refused?.error)
  ) {
    const { type, messageId, error } = stream.refused
    report('publish_refused', `${type} ${messageId} is not published, and holds back its key: ${error}`)
  }
  for (const {
    name,
    state,
    retired,
    incomplete,
    missing,
    gap,
    awaited,
    silentMs,
    lagMs,
  } of stream.subscribers) {
    if (retired) continue
    if (incomplete.length > 0) {
      report(
        'history_incomplete',
        `subscriber ${name} asked for earlier messages of ${incomplete.join(', ')}, of which some had expired. ` +
          'Give it what it lacks in another way, or decide that it can do without, and then',
        { action: 'accept-loss', subscription: name },
      )
    }
    if (missing) {
      report(
        'gap_unfillable',
        `subscriber ${name} waits for up to ${missing.count} messages, numbers ${missing.from} to ${missing.through}, ` +
          'that are no longer in the outbox. To go on without them',
        { action: 'accept-loss', subscription: name },
      )
    } else if (awaited && state !== 'unheard' && isOverdue(silentMs)) {
      report(
        'subscriber_silent',
        `subscriber ${name} has sent no receipt for ${seconds(silentMs)}, and the outbox keeps rows for it. ` +
          'Start it, or if it has gone for good',
        { action: 'retire', subscription: name },
      )
    } else if (silentMs === null && isOverdue(lagMs)) {
      report(
        'subscriber_silent',
        `subscriber ${name} has never sent a receipt, and the outbox keeps rows for it. Start it, mark it as foreign ` +
          "in the topology if it is not Tandem's, or if it will never come",
        { action: 'retire', subscription: name },
      )
    } else if (gap && gap.stalledMs > maxAgeMs) {
      report(
        'gap_open',
        `subscriber ${name} has a gap that has not narrowed for ${seconds(gap.stalledMs)}. ` +
          "Check that the relay runs, and the queue's policies and bindings",
      )
    } else if (!gap && state !== 'unheard' && isOverdue(lagMs)) {
      report(
        'subscriber_behind',
        `subscriber ${name} has yet to acknowledge what was published ${seconds(lagMs)} ago. ` +
          "Check its queue's depth, and its log",
      )
    }
  }
  for (const { subscription, stream: id, source, gap, incomplete } of cursors) {
    const sender = source ?? `stream ${id}`
    if (incomplete && id !== stream.id) {
      report(
        'history_incomplete',
        `subscription ${subscription} asked ${sender} for earlier messages, of which some had expired. ` +
          "See the status of that sender's database",
      )
    }
    if (!gap || gap.stalledMs <= maxAgeMs) continue
    // Where this database is the sender too, its own account says more.
    if (id === stream.id && stream.subscribers.some((one) => one.name === subscription && one.gap)) continue
    report(
      'gap_open',
      `subscription ${subscription} has waited ${seconds(gap.stalledMs)} for a resend from ${sender}. ` +
        "Start that sender's relay, or see its database's status",
    )
  }
  if (stream.heldBack) report('sender_cloned', COPY_HELD_BACK, { action: 'renew-id', subscription: null })
  else if (stream.cloned) {
    report(
      'sender_cloned',
      `subscriber ${stream.cloned.subscription} hears another live database with this one's stream id. ` +
        'Stop the relay of the copy, or if this is the copy',
      { action: 'renew-id', subscription: null },
    )
  } else if (stream.restored) {
    report(
      'sender_restored',
      `this database seems to have been restored: subscriber ${stream.restored.subscription} has received what it ` +
        'does not remember sending. Mend the differences that tandem reconcile lists, and then',
      { action: 'accept-loss', subscription: null },
    )
  }
  for (const { role, pid, host, streamError } of processes) {
    if (!streamError) continue
    report(
      'no_receipts',
      `the ${role} with pid ${pid} on ${host} cannot use receipts, so what the broker loses is not sent again: ${streamError}. ` +
        'To go without, say so with amqpReceipts: false or AMQP_RECEIPTS=false',
    )
  }
  return problems
}
