import { typeAndVersion } from '../fuse/read-waiting.ts'
import { whoAndWhy } from '../record.ts'
import { findStreamProblems, type StreamProblem } from '../stream/find-stream-problems.ts'
import type { Status } from './status-types.ts'

export interface StatusProblem {
  kind:
    | 'parked'
    | 'too_old'
    | 'no_process'
    | 'no_broker'
    | 'queue_refused'
    | 'fuse_blown'
    | 'unknown_type'
    | 'saga_stuck'
    | 'reset_failing'
    | StreamProblem['kind']
  text: string
  /** The action that settles it, if one does. `text` then ends with its command. */
  cure?: StreamProblem['cure']
}

/** What in a status needs a person: parked messages, blown fuses, stuck sagas, work older than `maxAgeMs`, missing processes, and gaps. */
export function findProblems(status: Status, maxAgeMs = 60_000): StatusProblem[] {
  const { backlog, processes, queues } = status
  const problems: StatusProblem[] = []
  const report = (kind: StatusProblem['kind'], text: string) => problems.push({ kind, text })
  const checkAge = (what: string, ageMs: number | null) => {
    if (ageMs !== null && ageMs > maxAgeMs)
      report('too_old', `${what} has waited ${Math.round(ageMs / 1000)} s`)
  }

  checkAge('the oldest message in the outbox', backlog.outbox.oldestAgeMs)
  checkAge('a held message that is due', backlog.held.overdueMs)
  if (backlog.held.parked > 0) report('parked', `${backlog.held.parked} parked among the held messages`)
  for (const { id, subscription, type, cause, waiting, behind } of status.fuses) {
    report(
      'fuse_blown',
      `fuse ${id} of subscription ${subscription} is blown, with ${waiting} ${type} waiting${behind > 0 ? ` and ${behind} behind them` : ''}: ${cause}`,
    )
  }
  for (const unknown of status.unknown.filter(({ oldestAgeMs }) => oldestAgeMs > maxAgeMs)) {
    const { subscription, waiting, parksAt } = unknown
    const deadline = parksAt ? `, to be parked from ${parksAt}` : ''
    report(
      'unknown_type',
      `no live process of subscription ${subscription} knows ${typeAndVersion(unknown)}, with ${waiting} waiting${deadline}`,
    )
  }
  for (const { name, stuck } of status.sagas) {
    if (stuck > 0)
      report('saga_stuck', `${stuck} stuck among the sagas of ${name}. See: tandem saga list --status stuck`)
  }
  for (const { subscription, rebuild } of status.readModels) {
    if (rebuild?.error)
      report(
        'reset_failing',
        `subscription ${subscription} runs nothing until its reset works: ${rebuild.error}`,
      )
  }
  for (const { subscription, parked, oldestAgeMs } of backlog.inbox) {
    if (parked > 0) report('parked', `${parked} parked in subscription ${subscription}`)
    const { paused, pausedBy } = status.subscriptions.find(({ name }) => name === subscription) ?? {}
    checkAge(
      `the oldest message of subscription ${subscription}${paused ? `, which is paused${pausedBy ? ` by ${whoAndWhy(pausedBy)}` : ''},` : ''}`,
      oldestAgeMs,
    )
    if (!processes.some((process) => process.subscriptions.includes(subscription))) {
      report('no_process', `subscription ${subscription} has no live worker`)
    }
  }

  // A database that only consumes needs no relay.
  const needsRelay = status.queuesSeenAt !== null || backlog.outbox.pending > 0 || backlog.inbox.length === 0
  if (needsRelay && !processes.some(({ role }) => role === 'relay')) report('no_process', 'no relay is alive')
  for (const { queue, depth, consumers, error } of queues) {
    if (error) report('queue_refused', error)
    if (depth > 0 && consumers === 0)
      report('no_process', `queue ${queue} holds ${depth} and has no consumer`)
  }
  for (const { role, host, pid, broker, brokerError, active, subscriptions } of processes) {
    // A relay without a broker gives up its lease, and matters when no other has taken it.
    const needed =
      role === 'relay'
        ? active || (brokerError && !processes.some((one) => one.active))
        : subscriptions.length > 0
    if (!broker && needed) {
      const why = brokerError ? `: ${brokerError}` : ''
      report('no_broker', `the ${role} with pid ${pid} on ${host} cannot use the broker${why}`)
    }
  }
  return [...problems, ...findStreamProblems(status, maxAgeMs)]
}
