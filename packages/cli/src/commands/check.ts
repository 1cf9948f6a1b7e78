import { type EventList, listEvents } from '@tandem/outbox/admin'
import { type Command, Option } from 'commander'
import { judgeRelease, type Verdict } from '../contracts/judge-release.ts'
import { loadRelease, readEventList } from '../contracts/read-inputs.ts'
import {
  type DatabaseOptions,
  operatorCommand,
  reportUnreachable,
  withAllDatabases,
} from '../operator/databases.ts'
import { printJson, printLine, printTable } from '../operator/terminal.ts'
import { UsageError } from '../usage-error.ts'

interface Options extends DatabaseOptions {
  against?: string
  source?: string
}

/** CI reads only the status, so what cannot be judged must not give 0. It has its own, which a script may accept. */
const CANNOT_JUDGE = 3

export function checkCommand(): Command {
  const against = new Option(
    '--against <file>',
    'the output of tandem events --json, in place of the databases',
  )
  return operatorCommand('check', "Check that a release's events do not break their subscribers", {
    readsAll: true,
  })
    .argument('<module...>', 'files that export the events, which are run')
    .addOption(against.conflicts(['database', 'databaseUrl']))
    .option(
      '--source <name>',
      "the release's service; its copies of others' events are then checked against their senders",
    )
    .action(async (modules: string[], options: Options) => {
      // First, since a module may load settings of its own, and so name other databases.
      const list =
        options.against === undefined ? await readLive(options) : await readEventList(options.against)
      requireKnownSource(list, options.source)
      const verdicts = judgeRelease(await loadRelease(modules), list, options.source)
      const count = (kind: Verdict['verdict']) => verdicts.filter(({ verdict }) => verdict === kind).length
      const [broken, unjudged] = [count('breaks'), count('cannot_judge')]
      if (options.json) printJson({ verdicts })
      else printVerdicts(verdicts, broken, unjudged)
      process.exitCode ||= broken > 0 ? 1 : unjudged > 0 ? CANNOT_JUDGE : 0
    })
    .hook('postAction', () => {
      // A module may have opened a pool or a server, which would keep the command from ending.
      process.stdout.write('', () => process.exit())
    })
}

async function readLive(options: Options): Promise<EventList> {
  let list: EventList = { events: [], unreachable: [] }
  await withAllDatabases(options, async (databases) => {
    list = await listEvents(databases)
  })
  reportUnreachable(list.unreachable)
  return list
}

/** A misspelt name would make every event somebody else's, and check none against its subscribers. */
function requireKnownSource({ events }: EventList, source: string | undefined): void {
  const known = new Set(
    events.flatMap(({ senders, subscribers }) =>
      [...senders, ...subscribers].flatMap((one) => one.source ?? []),
    ),
  )
  if (source !== undefined && !known.has(source)) {
    throw new UsageError(
      `--source must be a service that has been recorded: ${[...known].join(', ') || 'there is none'}`,
    )
  }
}

function printVerdicts(verdicts: Verdict[], broken: number, unjudged: number): void {
  printTable(
    null,
    verdicts.map(({ verdict, type, subscriber, sender, text }) => [
      verdict.replace('_', ' '),
      type,
      subscriber ? `to ${subscriber}` : sender && `from ${sender}`,
      text,
    ]),
  )
  printLine()
  if (broken > 0) printLine(`Breaking changes: ${broken}. Undo them, or give the event a new version.`)
  if (unjudged > 0) printLine(`Could not be judged: ${unjudged}. Check those yourself.`)
  if (broken + unjudged === 0) printLine('No known subscriber breaks.')
}
