import { setTimeout as sleep } from 'node:timers/promises'
import type { Actor, Admin, Rebuild } from '@tandem/outbox/admin'
import type { Command } from 'commander'
import { UsageError } from '../usage-error.ts'
import { confirm } from './confirm.ts'
import {
  actorOf,
  askAll,
  type DatabaseOptions,
  type OpenedDatabase,
  operatorCommand,
  withActorOptions,
  withDatabases,
} from './databases.ts'
import { printJson, printLine, printNotice } from './terminal.ts'

type Options = DatabaseOptions & Partial<Actor> & { dryRun?: boolean; yes?: boolean; wait: boolean }

const POLL_MS = 500
const STALLED_MS = 30_000

export function rebuildCommand(): Command {
  return withActorOptions(
    operatorCommand('rebuild', "Run a read model's reset, and then its applied messages again"),
  )
    .argument('<subscription>')
    .option('--dry-run', 'check and count, and change nothing')
    .option('-y, --yes', 'do not ask at a terminal')
    .option('--no-wait', 'do not follow its progress')
    .action((subscription: string, options: Options) =>
      withDatabases(options, async (databases) => {
        const { admin, status } = await findOwner(databases, subscription)
        const by = actorOf(options)
        const say = options.json ? printNotice : printLine
        if (!options.dryRun && !options.yes && process.stdin.isTTY) {
          const { messages } = await admin.rebuild(subscription, { ...by, dryRun: true })
          await confirm(`empty ${subscription} and run ${messages} messages again`)
        }
        const result = await admin.rebuild(subscription, { ...by, dryRun: options.dryRun })
        say(
          `${result.dryRun ? 'Would rebuild' : 'Rebuilding'} ${subscription} from ${result.messages} messages.`,
        )

        const paused = status.subscriptions.some(({ name, paused }) => name === subscription && paused)
        const alive = status.processes.some(({ subscriptions }) => subscriptions.includes(subscription))
        let rebuild: Rebuild | undefined
        if (paused || !alive) say(`It begins when ${paused ? 'it is resumed' : 'a worker starts'}.`)
        else if (!result.dryRun && options.wait) rebuild = await follow(admin, subscription)

        if (rebuild?.state === 'finished') say(`Rebuilt ${subscription} from ${rebuild.messages} messages.`)
        else if (rebuild) {
          printNotice(
            'error: The rebuild has stopped moving. It goes on once tandem status finds nothing in its way.',
          )
          process.exitCode = 1
        }
        if (options.json) printJson({ database: admin.name, subscription, ...result, rebuild })
      }),
    )
}

async function findOwner(databases: OpenedDatabase[], subscription: string) {
  const answers = await askAll(databases, ({ admin }) => admin.status())
  const [owner, other] = answers.filter(({ answer }) =>
    answer.subscriptions.some(({ name }) => name === subscription),
  )
  if (!owner) throw new Error(`There is no subscription ${subscription}`)
  if (other) throw new UsageError(`More than one database has ${subscription}. Name one with --service.`)
  return { admin: owner.database.admin, status: owner.answer }
}

/** Prints each change, until the rebuild has finished or stalled. The workers need nobody to watch. */
async function follow(admin: Admin, subscription: string): Promise<Rebuild | undefined> {
  let last = ''
  let movedAt = performance.now()
  for (; ; await sleep(POLL_MS)) {
    const { rebuild } = (await admin.readModels()).find((one) => one.subscription === subscription) ?? {}
    if (!rebuild || rebuild.state === 'finished') return rebuild ?? undefined
    const line = describeRebuild(rebuild)
    if (line !== last) {
      printNotice(line)
      last = line
      movedAt = performance.now()
    } else if (performance.now() - movedAt > STALLED_MS) return rebuild
  }
}

function describeRebuild({ state, messages, done, error }: Rebuild): string {
  if (error) return `reset failed: ${error}`
  return state === 'preparing' ? `preparing, ${messages} found` : `${done} of ${messages}`
}
