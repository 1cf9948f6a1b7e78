import { type Actor, AdminError, type Loss, type Status, type StreamSubscriber } from '@tandem/outbox/admin'
import { Command } from 'commander'
import {
  actorOf,
  askAll,
  type DatabaseOptions,
  type OpenedDatabase,
  operatorCommand,
  withActorOptions,
  withDatabases,
} from '../operator/databases.ts'
import { printJson, printLine } from '../operator/terminal.ts'
import { UsageError } from '../usage-error.ts'

type Options = DatabaseOptions & Partial<Actor> & { subscription?: string; dropMessages?: boolean }
type Sender = OpenedDatabase & { status: Status }
type Result = { database: string; changed: boolean; lost?: Loss | undefined; text: string } & Record<
  string,
  unknown
>

const action = (name: string, description: string) =>
  withActorOptions(operatorCommand(name, description, { picksByUrl: true }))
const onSubscriber = (name: string, description: string, argument: string) =>
  action(name, description)
    .argument('[subscription]', argument)
    .option('--subscription <name>', 'the same as the argument')

const DROP = ['--drop-messages', 'go ahead although it has not stored all that it was sent'] as const
const removal = (options: Options) => ({ ...actorOf(options), dropMessages: options.dropMessages })

export function streamCommand(): Command {
  return new Command('stream')
    .description('Settle what cannot heal by itself between a sender and its subscribers')
    .addCommand(
      onSubscriber(
        'accept-loss',
        'Let a subscriber go on without messages that are no longer in the outbox',
        "without it, the database's own restore is accepted",
      ).action((name: string | undefined, options: Options) =>
        run(options, (senders) => acceptLoss(senders, nameOf(name, options), options)),
      ),
    )
    .addCommand(
      onSubscriber(
        'retire',
        'Stop keeping messages for a subscriber, and delete its queue',
        'the subscriber that has gone for good',
      )
        .option(...DROP)
        .action((name: string | undefined, options: Options) => {
          const subscription = nameOf(name, options) ?? refuse('Name the subscription to retire.')
          return run(options, (senders) => retire(senders, subscription, options))
        }),
    )
    .addCommand(
      action('unbind', 'Stop sending a type to a subscriber that no longer handles it')
        .argument('<subscription>')
        .argument('<type>', 'an event type')
        .option(...DROP)
        .action((name: string, type: string, options: Options) =>
          run(options, (senders) => unbind(senders, name, type, options)),
        ),
    )
    .addCommand(
      onSubscriber(
        'take-over',
        "Move a subscription's name to this database, from another that has it",
        'the name that is refused here',
      ).action((name: string | undefined, options: Options) => {
        const subscription = nameOf(name, options) ?? refuse('Name the subscription to take over.')
        return run(options, (databases) => takeOver(databases, subscription, options))
      }),
    )
    .addCommand(
      action('renew-id', 'Give a copy of a live database a stream id of its own').action((options: Options) =>
        run(options, async (senders) => {
          const { name, admin } = theOne(senders, 'Which database is the copy?')
          const { id } = await admin.renewStreamId(actorOf(options))
          return [{ database: name, changed: true, id, text: `The stream of ${name} now has the id ${id}.` }]
        }),
      ),
    )
}

function refuse(text: string): never {
  throw new UsageError(text)
}

function nameOf(argument: string | undefined, { subscription = argument }: Options) {
  return argument === undefined || argument === subscription ? subscription : refuse('Name one subscription.')
}

function run(options: Options, work: (senders: Sender[]) => Promise<Result[]>) {
  return withDatabases(options, async (databases) => {
    const answers = await askAll(databases, ({ admin }) => admin.status())
    const results = await work(answers.map(({ database, answer }) => ({ ...database, status: answer })))
    if (options.json) return printJson({ results: results.map(({ text: _, ...result }) => result) })
    for (const { text, lost } of results) printLine(lost ? `${text} It lost ${lost.text}.` : text)
  })
}

function theOne(senders: Sender[], question: string): Sender {
  const [one, other] = senders
  if (one && !other) return one
  return refuse(`${question} Give --service with one of ${senders.map(({ name }) => name).join(', ')}.`)
}

const subscriberIn = ({ status }: Sender, name: string) =>
  status.stream.subscribers.find((one) => one.name === name)

const hasLoss = (one: StreamSubscriber | undefined) => one && (one.missing || one.incomplete.length > 0)

/** Every sender of a subscriber, since one that is left out would declare its queue and bindings again. */
function sendersTo(senders: Sender[], subscription: string): Sender[] {
  const found = senders.filter((sender) => subscriberIn(sender, subscription))
  if (found.length === 0) {
    const known = senders.flatMap(({ name, status }) =>
      status.stream.subscribers.flatMap((one) => (one.bystander ? [] : `${one.name} (of ${name})`)),
    )
    throw new Error(
      `There is no subscriber ${subscription}. Name the database that sends to it. Found: ${known.join(', ') || 'none'}`,
    )
  }
  const queues = found.flatMap(({ status }) =>
    status.queues.filter((one) => one.subscription === subscription),
  )
  if (new Set(queues.map(({ queue }) => queue)).size === 1 || queues.length === 0) return found
  return [theOne(found, `Several exchanges have a subscriber ${subscription}.`)]
}

async function acceptLoss(
  senders: Sender[],
  subscription: string | undefined,
  options: Options,
): Promise<Result[]> {
  const asked = subscription === undefined ? senders : sendersTo(senders, subscription)
  const affected = asked.filter((sender) =>
    subscription === undefined ? sender.status.stream.restored : hasLoss(subscriberIn(sender, subscription)),
  )
  if (affected.length === 0) {
    const stuck = senders.flatMap(({ status }) => status.stream.subscribers.filter(hasLoss))
    if (subscription === undefined && stuck.length > 0)
      refuse(`Name the subscription whose loss you accept: ${stuck.map(({ name }) => name).join(', ')}.`)
    return asked.map(({ name }) => ({
      database: name,
      subscription,
      changed: false,
      text: subscription
        ? `Subscriber ${subscription} waits for nothing that ${name} has deleted.`
        : `${name} has no restore to accept.`,
    }))
  }
  const { name, admin } = theOne(affected, 'Several databases have a loss to accept.')
  const { changed, lost } = await admin.acceptLoss(subscription ?? null, actorOf(options))
  const text = subscription
    ? `Subscriber ${subscription} goes on without the messages that ${name} has deleted.`
    : `The restore of ${name} is accepted.`
  return [{ database: name, subscription, changed, lost, text }]
}

async function retire(senders: Sender[], subscription: string, options: Options) {
  const results: Result[] = []
  for (const sender of sendersTo(senders, subscription)) {
    const { changed, lost } = await sender.admin.retire(subscription, removal(options))
    const text = `Subscriber ${subscription} ${changed ? 'is now' : 'was already'} retired in ${sender.name}.`
    results.push({ database: sender.name, subscription, changed, lost, text })
  }
  return results
}

async function takeOver(databases: Sender[], subscription: string, options: Options) {
  const having = databases.filter(({ status }) =>
    status.subscriptions.some(({ name }) => name === subscription),
  )
  if (having.length === 0)
    throw new Error(`There is no subscription ${subscription}. Start it on its new database first`)
  const { name, admin } = theOne(having, `Which database is to have ${subscription}?`)
  const { changed } = await admin.takeOver(subscription, actorOf(options))
  const text = changed
    ? `Subscription ${subscription} moves to ${name}.`
    : `${name} has not been refused ${subscription}.`
  return [{ database: name, subscription, changed, text }]
}

async function unbind(senders: Sender[], subscription: string, type: string, options: Options) {
  const results: Result[] = []
  let unknown: unknown
  for (const { name, admin } of sendersTo(senders, subscription)) {
    try {
      const { changed, lost } = await admin.unbind(subscription, type, removal(options))
      const text = `${type} ${changed ? 'is now' : 'was already'} unbound from ${subscription} in ${name}.`
      results.push({ database: name, subscription, type, changed, lost, text })
    } catch (error) {
      // Its other senders need not know the type.
      if (!(error instanceof AdminError && error.code === 'not_found')) throw error
      unknown = error
    }
  }
  if (results.length === 0) throw unknown
  return results
}
