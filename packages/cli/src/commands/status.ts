import { findProblems, type Status, type StatusProblem } from '@tandem/outbox/admin'
import { type Command, Option } from 'commander'
import { askEach, type DatabaseOptions, operatorCommand, withDatabases } from '../operator/databases.ts'
import { formatDuration, parseDuration } from '../operator/durations.ts'
import { printFuses, printUnknown } from '../operator/release-tables.ts'
import { printJson, printLine, printTable } from '../operator/terminal.ts'

type Judged = Status & { problems: StatusProblem[] }

export function statusCommand(): Command {
  const maxAge = new Option('--max-age <duration>', 'how long a message may wait').argParser(parseDuration)
  return operatorCommand(
    'status',
    'Show backlogs, processes, queues and subscribers; exit 1 if something needs a person',
  )
    .addOption(maxAge.default(60_000, '60s'))
    .action((options: DatabaseOptions & { maxAge: number }) =>
      withDatabases(options, async (databases) => {
        const { answers, unreachable } = await askEach(databases, ({ admin }) => admin.status())
        const several = databases.length > 1 || options.service !== undefined
        const statuses = answers.map(({ answer }) => ({
          ...answer,
          problems: findProblems(answer, options.maxAge).map((problem) =>
            problem.cure && several
              ? { ...problem, text: `${problem.text} --service ${answer.database}` }
              : problem,
          ),
        }))
        const healthy = unreachable.length === 0 && statuses.every(({ problems }) => problems.length === 0)
        if (!healthy) process.exitCode = 1

        if (options.json) return printJson({ healthy, databases: statuses, unreachable })
        if (statuses.length > 0) printStatuses(statuses)
        if (
          (options.database || options.databaseUrl) &&
          statuses.some(({ problems }) => problems.some(({ cure }) => cure))
        )
          printLine('Name the databases for that command as you did for this one.')
        if (statuses.some(({ fuses }) => fuses.length > 0))
          printLine('A fuse closes by itself once the handler works. Otherwise see: tandem fuse --help')
        if (healthy) printLine('All is well.')
      }),
    )
}

function printStatuses(statuses: Judged[]): void {
  printTable(['DATABASE', 'TABLE', 'PENDING', 'OLDEST', 'PARKED', 'LIVE'], statuses.flatMap(backlogRows))
  printLine()
  const queues = queueRows(statuses)
  if (queues.length > 0) {
    printTable(['QUEUE', 'DEPTH', 'CONSUMERS', 'SEEN'], queues)
    printLine()
  }
  const subscribers = statuses.flatMap(subscriberRows)
  if (subscribers.length > 0) {
    printTable(['SENDER', 'SUBSCRIBER', 'STATE', 'LAG', 'OLDEST', 'GAPS', 'RESENT', 'HEARD'], subscribers)
    printLine()
  }
  const sagas = statuses.flatMap(({ database, sagas }) =>
    sagas.map(({ name, running, undoing, stuck }) => [database, name, running, undoing, stuck]),
  )
  if (sagas.length > 0) {
    printTable(['DATABASE', 'SAGA', 'RUNNING', 'UNDOING', 'STUCK'], sagas)
    printLine()
  }
  const rebuilds = statuses.flatMap(({ database, readModels }) =>
    readModels.flatMap(({ subscription, rebuild }) =>
      rebuild && !rebuild.finishedAt
        ? [[database, subscription, rebuild.state, rebuild.done, rebuild.messages]]
        : [],
    ),
  )
  if (rebuilds.length > 0) {
    printTable(['DATABASE', 'REBUILD OF', 'STATE', 'DONE', 'MESSAGES'], rebuilds)
    printLine()
  }
  if (printFuses(statuses)) printLine()
  if (printUnknown(statuses)) printLine()
  for (const { database, stream, problems } of statuses) {
    if (stream.badReceipts > 0)
      printLine(`Receipts ignored by ${database} as malformed or absurd: ${stream.badReceipts}.`)
    // A full stop would be copied with the command.
    for (const { text, cure } of problems) printLine(`Problem in ${database}: ${text}${cure ? '' : '.'}`)
  }
}

/** A sender that is out of sight is listed while a subscription waits for it. */
function subscriberRows({ database, stream, cursors }: Status, _: number, all: Status[]) {
  const ago = (ms: number | null) => (ms === null ? null : `${formatDuration(ms)} ago`)
  const unseen = cursors.filter((cursor) => cursor.gap && !all.some((one) => one.stream.id === cursor.stream))
  return [
    ...stream.subscribers
      .filter(({ bystander }) => !bystander)
      .map(({ name, state, lag, lagIsExact, lagMs, gaps, resent, silentMs }) => [
        database,
        name,
        state.replace('_', ' '),
        lagIsExact ? lag : `up to ${lag}`,
        formatDuration(lagMs),
        gaps,
        resent,
        ago(silentMs),
      ]),
    ...unseen.map((cursor) => [
      cursor.source ?? `stream ${cursor.stream}`,
      cursor.subscription,
      'gap',
      ...Array(5).fill(null),
    ]),
  ]
}

/** Every sender's relay reads the queues that it feeds, so a shared one is shown by its freshest reading. */
function queueRows(statuses: Status[]) {
  const readings = statuses.flatMap(({ queues, now, queuesSeenAt }) => {
    const ageMs = Math.max(0, Date.parse(now) - Date.parse(queuesSeenAt ?? now))
    return queues.map((queue) => ({ ...queue, ageMs }))
  })
  const freshestFirst = readings.toSorted((a, b) => a.ageMs - b.ageMs)
  return readings
    .filter((reading) => reading === freshestFirst.find(({ queue }) => queue === reading.queue))
    .map(({ queue, depth, consumers, error, ageMs }) => [
      queue,
      ...(error ? ['refused', null] : [depth, consumers]),
      `${formatDuration(ageMs)} ago`,
    ])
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
      const { paused, pausedBy, rateLimit } = subscriptions.find(({ name }) => name === subscription) ?? {}
      const pace = paused
        ? ` (paused${pausedBy ? ` by ${pausedBy.actor}` : ''})`
        : rateLimit
          ? ` (at most ${rateLimit.max} in ${rateLimit.perMs} ms)`
          : ''
      const workers = processes.filter((process) => process.subscriptions.includes(subscription))
      return [
        database,
        `inbox ${subscription}${pace}`,
        pending,
        formatDuration(oldestAgeMs),
        parked,
        live('worker', workers),
      ]
    }),
    ...(undecided + held.parked > 0 ? [[database, 'held', undecided, null, held.parked, null]] : []),
  ]
}
