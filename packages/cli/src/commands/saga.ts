import {
  type Actor,
  followSaga,
  type SagaAction,
  type SagaDetail,
  type SagaQuery,
  sagaStatuses,
  steerSaga,
} from '@tandem/outbox/admin'
import { Command, Option } from 'commander'
import { confirm } from '../operator/confirm.ts'
import {
  actorOf,
  askAll,
  askEach,
  type DatabaseOptions,
  type OpenedDatabase,
  operatorCommand,
  parseLimit,
  withActorOptions,
  withAllDatabases,
  withDatabases,
} from '../operator/databases.ts'
import { printJson, printLine, printNotice, printTable, shorten } from '../operator/terminal.ts'
import { UsageError } from '../usage-error.ts'

type Options = DatabaseOptions & Partial<Actor> & { name?: string; yes?: boolean }
type Found = SagaDetail & { database: string }

const named = (name: string, description: string) =>
  operatorCommand(name, description, { picksByUrl: true }).option('--name <saga>', 'only sagas of this name')
const onOne = (name: string, description: string) =>
  named(name, description).argument('<id>', "the saga's id")

export function sagaCommand(): Command {
  return new Command('saga')
    .description('See where sagas stand, and move those that are stuck')
    .addCommand(
      named('list', 'List sagas, newest first in each database')
        .addOption(new Option('--status <status>', 'only these').choices(sagaStatuses))
        .option('--limit <count>', 'at most this many from each database', parseLimit, 50)
        .option('--cursor <cursor>', 'go on from an earlier page of the database that --service names')
        .action(list),
    )
    .addCommand(onOne('show', "Show a saga's steps and its log").action(show))
    .addCommand(
      withActorOptions(onOne('retry', 'Replay its parked messages, or try a missing step again')).action(
        steer('retry'),
      ),
    )
    .addCommand(
      withActorOptions(onOne('undo', 'Turn it back; if it is stuck on its way back, skip that undo'))
        .option('-y, --yes', 'act without asking')
        .action(steer('undo')),
    )
}

const list = (options: Options & SagaQuery) =>
  withDatabases(options, async (databases) => {
    if (options.cursor !== undefined && databases.length > 1) throw new UsageError('--cursor needs --service')
    const { name, id, status, limit, cursor } = options
    const { answers, unreachable } = await askEach(databases, ({ admin }) =>
      admin.sagas({ name, id, status, limit, cursor }),
    )
    const items = answers.flatMap(({ database, answer }) =>
      answer.items.map((saga) => ({ database: database.name, ...saga })),
    )
    const more = answers.flatMap(({ database, answer: { nextCursor } }) =>
      nextCursor ? { database: database.name, nextCursor } : [],
    )
    if (options.json) return printJson({ items, more, unreachable })
    if (items.length === 0) return answers.length > 0 ? printLine('No sagas match.') : undefined
    printTable(
      ['DATABASE', 'SAGA', 'ID', 'STATUS', 'STEP', 'STARTED', 'WHY'],
      items.map((saga) => [
        saga.database,
        saga.name,
        saga.id,
        saga.stuck ? 'stuck' : saga.status,
        saga.step,
        `${saga.startedAt.slice(0, 19)}Z`,
        shorten(saga.stuck ?? causeOf(saga), 80),
      ]),
    )
    for (const { database, nextCursor } of more)
      printNotice(`There are more: add --service ${database} --cursor ${nextCursor}`)
  })

const causeOf = ({ cause }: Pick<SagaDetail, 'cause'>) =>
  cause && `turned back at ${cause.step} (${cause.reason})`

/** Every database is opened, since a saga's messages are in its participants' too. */
function withSaga(
  id: string,
  options: Options,
  ask: typeof askAll,
  work: (saga: Found, databases: OpenedDatabase[]) => unknown,
) {
  return withAllDatabases(options, async (databases) => {
    const homes = databases.filter(({ name }) => name === (options.service ?? name))
    const answers = await ask(homes, ({ admin }) => admin.sagas({ id, name: options.name }))
    const found = answers.flatMap(({ database, answer }) =>
      answer.items.map(({ name }) => ({ database, name })),
    )
    if (found.length > 1) {
      const choices = found.map(({ database, name }) => `--service ${database.name} --name ${name}`)
      throw new UsageError(`Several sagas have this id. Add one of: ${choices.join(', ')}`)
    }
    const [one] = found
    const saga = await one?.database.admin.saga(one.name, id)
    if (!one || !saga) throw new Error('No saga has this id. See: tandem saga list')
    await work({ database: one.database.name, ...saga }, databases)
  })
}

const askReachable: typeof askAll = async (databases, ask) => (await askEach(databases, ask)).answers

const show = (id: string, options: Options) =>
  withSaga(id, options, askReachable, async ({ database, name }, databases) => {
    const saga = { database, ...(await followSaga(databases, { database, name, id })) }
    if (options.json) return printJson(saga)
    printLine(
      `Saga ${saga.name} ${id} in ${saga.database} is ${saga.status}${saga.step ? ` at step ${saga.step}` : ''}.`,
    )
    if (saga.cause) printLine(`It ${causeOf(saga)}.`)
    if (saga.stuck) printLine(`It is stuck: ${saga.stuck}.`)
    if (saga.requested) {
      const { actor, action, note } = saga.requested
      printLine(
        `Its service has yet to carry out the ${action} that ${actor} asked for${note ? ` (${note})` : ''}.`,
      )
    }
    for (const { type, database, text } of saga.waitingFor)
      printLine(`${type} in ${database} is waiting for ${shorten(text, 300)}`)
    printLine()
    printTable(
      ['STEP', 'STATE', 'SENT', 'ENDED', 'UNDO SENT', 'UNDO ENDED'],
      saga.steps.map((step) => [
        step.name,
        step.state.replace('_', ' '),
        step.sentAt,
        step.endedAt,
        step.undoSentAt,
        step.undoEndedAt,
      ]),
    )
    printLine()
    printTable(
      ['TIME', 'MESSAGE ID', 'EVENT'],
      saga.log.map(({ at, messageId, text }) => [at, messageId, text]),
    )
  })

const steer = (action: SagaAction) => (id: string, options: Options) =>
  withSaga(id, options, askAll, async (saga, databases) => {
    const { database, name, status, step } = saga
    if (action === 'undo' && saga.allowed.includes(action) && !options.yes) {
      const what =
        status === 'running'
          ? `undo saga ${name} from step ${step}`
          : `go past the undo of step ${step} of saga ${name}, and undo the rest`
      await confirm(`${what}, which is final`, 'Add --yes to do it.')
    }
    const result = await steerSaga(
      databases,
      { database, name, id, seen: { status, step } },
      action,
      actorOf(options),
    )
    if (!result.changed) process.exitCode = 1
    if (options.json) return printJson({ database, name, id, ...result })
    printLine(`Saga ${name} ${id}: ${result.changed ? '' : 'nothing was changed, since '}${result.text}.`)
  })
