import type { Status, StatusProblem } from '@tandem/outbox/admin'
import { type Command, Option } from 'commander'
import { askEach, type DatabaseOptions, operatorCommand, withDatabases } from '../operator/databases.ts'
import { formatDuration, parseDuration } from '../operator/durations.ts'
import { printJson, printLine, printTable } from '../operator/terminal.ts'

type Judged = Status & { problems: StatusProblem[] }

export function statusCommand(): Command {
  const maxAge = new Option('--max-age <duration>', 'how long a message may wait').argParser(parseDuration)
  return operatorCommand('status', 'Show backlogs, processes and queues; exit 1 if something needs a person')
    .addOption(maxAge.default(60_000, '60s'))
    .action((options: DatabaseOptions & { maxAge: number }) =>
      withDatabases(options, async (databases) => {
        const { findProblems } = await import('@tandem/outbox/admin')
        const { answers, unreachable } = await askEach(databases, ({ admin }) => admin.status())
        const statuses = answers.map(({ answer }) => ({
          ...answer,
          problems: findProblems(answer, options.maxAge),
        }))
        const healthy = unreachable.length === 0 && statuses.every(({ problems }) => problems.length === 0)
        if (!healthy) process.exitCode = 1

        if (options.json) return printJson({ healthy, databases: statuses, unreachable })
        if (statuses.length > 0) printStatuses(statuses)
        if (healthy) printLine('All is well.')
      }),
    )
}

function printStatuses(statuses: Judged[]): void {
  printTable(['DATABASE', 'TABLE', 'PENDING', 'OLDEST', 'PARKED', 'LIVE'], statuses.flatMap(backlogRows))
  printLine()
  const queues = statuses.flatMap(({ queues, now, queuesSeenAt }) => {
    const seen = `${formatDuration(Math.max(0, Date.parse(now) - Date.parse(queuesSeenAt ?? now)))} ago`
    return queues.map(({ queue, depth, consumers }) => [queue, depth, consumers, seen])
  })
  if (queues.length > 0) {
    printTable(['QUEUE', 'DEPTH', 'CONSUMERS', 'SEEN'], queues)
    printLine()
  }
  for (const { database, problems } of statuses) {
    for (const { text } of problems) printLine(`Problem in ${database}: ${text}.`)
  }
}

function backlogRows({ database, backlog, processes, subscriptions }: Status) {
  const { outbox, inbox, held } = backlog
  const live = (role: string, { length }: unknown[]) => `${length} ${role}${length === 1 ? '' : 's'}`
  const relays = processes.filter(({ role }) => role === 'relay')
  const refused = outbox.refused > 0 ? ` (${outbox.refused} refused)` : ''
  const undecided = held.prepared + held.scheduled
  return [
    [
      database,
      'outbox',
      outbox.pending + refused,
      formatDuration(outbox.oldestAgeMs),
      null,
      live('relay', relays),
    ],
    ...inbox.map(({ subscription, pending, parked, oldestAgeMs }) => {
      const paused = subscriptions.some(({ name, paused }) => name === subscription && paused)
        ? ' (paused)'
        : ''
      const workers = processes.filter((process) => process.subscriptions.includes(subscription))
      return [
        database,
        `inbox ${subscription}${paused}`,
        pending,
        formatDuration(oldestAgeMs),
        parked,
        live('worker', workers),
      ]
    }),
    ...(undecided + held.parked > 0 ? [[database, 'held', undecided, null, held.parked, null]] : []),
  ]
}
