import { type Actor, Report, reconcileMessages } from '@tandem/outbox/admin'
import { brokerOptions } from '@tandem/service/connections'
import { type Command, Option } from 'commander'
import {
  actorOf,
  askEach,
  type DatabaseOptions,
  operatorCommand,
  withActorOptions,
  withAllDatabases,
} from '../operator/databases.ts'
import { parseDuration } from '../operator/durations.ts'
import { printJson, printLine } from '../operator/terminal.ts'

interface Options extends DatabaseOptions, Partial<Actor> {
  repair?: boolean
  amqpUrl?: string
  timeout?: number
  inboxRetention?: number
}

const duration = (flags: string, description: string) =>
  new Option(flags, description).argParser(parseDuration)

export function reconcileCommand(): Command {
  const description = 'Check, across the databases, that no message is lost or doubled'
  return withActorOptions(operatorCommand('reconcile', description, { readsAll: true }))
    .option('--repair', 'republish what the broker lost, where that repeats and reorders nothing')
    .option('--amqp-url <url>', 'the broker (default: AMQP_URL)')
    .addOption(
      duration('--timeout <duration>', 'how long to wait for a marker to pass a queue (default: 30s)'),
    )
    .addOption(
      duration(
        '--inbox-retention <duration>',
        'how long the inboxes remember a message (default: 30d, or less if one says so)',
      ),
    )
    .action((options: Options) =>
      withAllDatabases(options, async (all, stackBroker) => {
        const report = new Report()
        const { answers, unreachable } = await askEach(all, async () => {})
        for (const { database, error } of unreachable) report.giveUp(`database ${database}: ${error}`)
        const databases = answers.map(({ database }) => database)

        await reconcileMessages(databases, report, {
          ...brokerOptions(options.amqpUrl ?? stackBroker ?? process.env.AMQP_URL),
          repair: options.repair
            ? actorOf({ ...options, note: options.note ?? 'lost by the broker' })
            : undefined,
          markerTimeoutMs: options.timeout,
          inboxRetentionMs: options.inboxRetention,
        })
        await options.extension.reconcile?.(databases, report)

        if (!report.consistent) process.exitCode = 1
        if (!options.json) return printReport(report)
        const { consistent, findings, omitted, notChecked } = report
        printJson({
          consistent,
          findings,
          ...(omitted > 0 && { omitted }),
          ...(notChecked.length > 0 && { notChecked }),
        })
      }),
    )
}

function printReport({ consistent, findings, omitted, checked, notChecked }: Report): void {
  for (const { kind, database, detail, cure } of findings) {
    printLine(`${kind} in ${database}: ${detail}`)
    printLine(`  ${cure}`)
  }
  if (omitted > 0) printLine(`${omitted} more findings are not shown.`)
  if (findings.length > 0) printLine()
  const counts = Object.entries(checked).map(([what, count]) => `${what} ${count}`)
  if (counts.length > 0) printLine(`Checked: ${counts.join(', ')}.`)
  for (const why of notChecked) printLine(`Not checked: ${why}`)
  if (consistent === null) printLine('Inconclusive.')
  else if (!consistent) printLine(`Findings: ${findings.length + omitted}.`)
  else printLine(notChecked.length > 0 ? 'No findings in what could be checked.' : 'Consistent.')
}
