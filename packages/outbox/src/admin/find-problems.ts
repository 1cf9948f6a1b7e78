import type { Status } from './types.ts'

export interface StatusProblem {
  kind: 'parked' | 'too_old' | 'no_process' | 'no_broker'
  text: string
}

/** What in a status needs a person: parked messages, work older than `maxAgeMs`, and missing processes. */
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
  for (const { subscription, parked, oldestAgeMs } of backlog.inbox) {
    if (parked > 0) report('parked', `${parked} parked in subscription ${subscription}`)
    checkAge(`the oldest message of subscription ${subscription}`, oldestAgeMs)
    if (!processes.some((process) => process.subscriptions.includes(subscription))) {
      report('no_process', `subscription ${subscription} has no live worker`)
    }
  }

  // A database that only consumes needs no relay.
  const needsRelay = status.queuesSeenAt !== null || backlog.outbox.pending > 0 || backlog.inbox.length === 0
  if (needsRelay && !processes.some(({ role }) => role === 'relay')) report('no_process', 'no relay is alive')
  for (const { queue, depth, consumers } of queues) {
    if (depth > 0 && consumers === 0)
      report('no_process', `queue ${queue} holds ${depth} and has no consumer`)
  }
  for (const { role, host, pid, broker, active, subscriptions } of processes) {
    if (!broker && (active || subscriptions.length > 0)) {
      report('no_broker', `the ${role} with pid ${pid} on ${host} cannot use the broker`)
    }
  }
  return problems
}
