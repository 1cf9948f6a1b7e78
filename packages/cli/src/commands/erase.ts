import { type EraseOptions, type EraseResult, type EraseTarget, erase } from '@tandem/outbox/admin'
import type { Command } from 'commander'
import { confirm } from '../operator/confirm.ts'
import {
  actorOf,
  askEach,
  type DatabaseOptions,
  operatorCommand,
  reportUnreachable,
  withActorOptions,
  withDatabases,
} from '../operator/databases.ts'
import { printJson, printLine, printTable } from '../operator/terminal.ts'

type Options = DatabaseOptions &
  Partial<EraseOptions> & { key?: string; correlationId?: string; yes?: boolean }

export function eraseCommand(): Command {
  const description = "Remove the contents of a key's or a conversation's messages, and keep their ids"
  return withActorOptions(operatorCommand('erase', description))
    .option('--key <key>', 'the messages with this key')
    .option('--correlation-id <id>', 'the messages of this conversation')
    .option('--dry-run', 'count them, and change nothing')
    .option('--yes', 'do not ask')
    .action((options: Options) =>
      withDatabases(options, async (named) => {
        const { key, correlationId, yes } = options
        const target = { key, correlationId } as EraseTarget
        const { answers, unreachable } = await askEach(named, async () => {})
        const databases = answers.map(({ database }) => database)
        if (databases.length === 0) throw new Error('Nothing was erased.')
        const run = (dryRun: boolean) => erase(databases, target, { ...actorOf(options), dryRun })

        let result = await run(true)
        if (!options.dryRun && result.unfinished.length === 0) {
          const counts = result.databases.map(
            ({ database, outbox, held, inbox, sagas }) => `${outbox + held + inbox + sagas} in ${database}`,
          )
          if (!yes) await confirm(`erase these rows for good: ${counts.join(', ')}`)
          result = await run(false)
        }
        reportUnreachable(result.unreachable)
        result.unreachable.push(...unreachable)
        if (result.unfinished.length > 0) process.exitCode = 1
        if (options.json) printJson(result)
        else printResult(result)
      }),
    )
}

function printResult({ dryRun, databases, unfinished, unreachable }: EraseResult): void {
  printTable(
    ['DATABASE', 'OUTBOX', 'HELD', 'INBOX', 'SAGAS'],
    databases.map(({ database, outbox, held, inbox, sagas }) => [database, outbox, held, inbox, sagas]),
  )
  printLine()
  if (unfinished.length > 0) {
    printLine('Nothing was erased. These must first finish, or be discarded or rolled back:')
    printTable(
      ['DATABASE', 'TABLE', 'ID', 'TYPE', 'STATE'],
      unfinished.map(({ database, table, id, type, state }) => [database, table, id, type, state]),
    )
  } else if (dryRun) printLine('Nothing was changed.')
  else if (unreachable.length === 0) printLine('Erased.')
  else
    printLine(`Not erased in ${unreachable.map(({ database }) => database).join(', ')}. Repeat this later.`)
}
