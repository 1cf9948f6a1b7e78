import type { Actor } from '@tandem/outbox/admin'
import type { Command } from 'commander'
import { UsageError } from '../usage-error.ts'
import {
  actorOf,
  askEach,
  type DatabaseOptions,
  operatorCommand,
  withActorOptions,
  withDatabases,
} from './databases.ts'
import { printJson, printLine } from './terminal.ts'

export function pauseCommand(action: 'pause' | 'resume', description: string): Command {
  return withActorOptions(operatorCommand(action, description))
    .argument('[subscription]', 'needed where there is more than one')
    .option('--subscription <name>', 'the same as the argument')
    .action(
      (argument: string | undefined, options: DatabaseOptions & Partial<Actor> & { subscription?: string }) =>
        withDatabases(options, async (databases) => {
          const wanted = argument ?? options.subscription
          const { answers } = await askEach(databases, ({ admin }) => admin.status())
          const known = answers.flatMap(({ database, answer }) =>
            answer.subscriptions.map(({ name }) => ({ database, name })),
          )
          const [chosen, other] = known.filter(({ name }) => name === (wanted ?? name))
          const choices =
            known.map(({ database, name }) => `${name} (in ${database.name})`).join(', ') || 'none'
          if (!chosen) throw new Error(`There is no such subscription. Found: ${choices}`)
          if (other || (wanted === undefined && answers.length < databases.length)) {
            throw new UsageError(`Name one subscription, in one database. Found: ${choices}`)
          }

          const { changed } = await chosen.database.admin[action](chosen.name, actorOf(options))
          const paused = action === 'pause'
          if (options.json)
            printJson({ database: chosen.database.name, subscription: chosen.name, paused, changed })
          else
            printLine(
              `Subscription ${chosen.name} ${changed ? 'is now' : 'was already'} ${paused ? 'paused' : 'running'}.`,
            )
        }),
    )
}
