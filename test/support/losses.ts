// Faults that take back what a server had confirmed. Nothing here puts a message back: that is the product's work.

import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import type { Fault, Victim } from './faults.ts'
import { readQueues, withChannel } from './queues.ts'
import type { Random } from './random.ts'
import { until } from './until.ts'

export interface Exposed {
  exchange: string
  /** The processes of a role. */
  all(role: string): Victim[]
  /** Each subscription, with its role and its busiest type. One that is listed twice is struck twice as often. */
  subscriptions: { name: string; role: string; type: string }[]
  /** Each is a kind of loss. */
  restorables: Restorable[]
}

/** A database, and the roles that use it. */
interface Restorable {
  url: string
  roles: [string, ...string[]]
  /** Makes again the changes that did not come from a message, before the processes are back. */
  redo?(): Promise<unknown>
}

/** Returns a function that draws the next loss. The kinds take turns, so with one database seven losses are one of each. */
export function createLosses(
  random: Random,
  { exchange, all, subscriptions, restorables }: Exposed,
  { postgres, rabbitmq },
) {
  const byName = Object.fromEntries(subscriptions.map((one) => [one.name, one]))
  const names = Object.keys(byName)
  const queueOf = (subscription: string) => `${exchange}.${subscription}`

  /** Cuts the processes of these roles off from one server while `work` runs. */
  async function without(way: 'broker' | 'database', roles: string[], work: () => Promise<unknown>) {
    const proxies = roles.flatMap(all).map((member) => member[way])
    for (const proxy of proxies) proxy.refuse()
    await work()
    for (const proxy of proxies) proxy.heal()
  }

  /** A consumer keeps its queue empty, so messages are left to gather first. */
  const withBacklog = (some: string[], ms: number, work: () => Promise<unknown>) =>
    without(
      'broker',
      some.map((name) => byName[name].role),
      () => sleep(ms).then(work),
    )

  /** The broker returns a message that no queue takes. With this one bound, it confirms it. */
  const withBystander = (work) =>
    withChannel(rabbitmq.url, async (channel) => {
      const { queue } = await channel.assertQueue('', { exclusive: true, maxLength: 1 })
      await channel.bindQueue(queue, exchange, '#')
      await work(channel)
    })

  /** RabbitMQ 4.2, killed just after a declaration, comes back with a queue that never answers. */
  async function awaitQueues() {
    const queues = names.map(queueOf)
    await until(() => readQueues(rabbitmq.url, queues), { timeoutMs: 120_000, everyMs: 200 })
    await rabbitmq.saveQueueNames()
  }

  const underPolicy = (policy: object) => async (subscription: string, ms: number) => {
    await without('broker', [byName[subscription].role], async () => {
      await rabbitmq.ctl('set_policy', 'loss', `^${queueOf(subscription)}$`, JSON.stringify(policy))
      await sleep(ms)
    })
    await sleep(ms)
    await rabbitmq.ctl('clear_policy', 'loss')
  }

  const ofOneQueue = {
    purged: (subscription, ms) =>
      withBacklog([subscription], ms, () =>
        withChannel(rabbitmq.url, (channel) => channel.purgeQueue(queueOf(subscription))),
      ),
    'capped at 10': underPolicy({ 'max-length': 10 }),
    'given a TTL of 50 ms': underPolicy({ 'message-ttl': 50 }),
    unbound: (subscription, ms) =>
      withBystander(async (channel) => {
        await channel.unbindQueue(queueOf(subscription), exchange, byName[subscription].type)
        await sleep(ms)
      }),
    async deleted(subscription, ms) {
      await withBystander((channel) =>
        withBacklog([subscription], ms, () => channel.deleteQueue(queueOf(subscription))),
      )
      await awaitQueues()
    },
  }

  async function wipeBroker(ms: number) {
    await withBacklog(names, ms, rabbitmq.kill)
    await rm(join(rabbitmq.folder, 'data'), { recursive: true })
    await rabbitmq.start()
    await awaitQueues()
  }

  /** The processes run on, and are not told. */
  async function restore(restorable: Restorable, ms: number) {
    const name = new URL(restorable.url).pathname.slice(1)
    const server = new pg.Pool({ connectionString: postgres.url })
    const run = (statement: string) => server.query(statement)
    // A database is copied or dropped only once nobody is connected to it.
    const alone = (statements: string[], then?: () => Promise<unknown>) =>
      without('database', restorable.roles, async () => {
        for (const statement of statements) {
          await until(async () => {
            await run(`select pg_terminate_backend(pid) from pg_stat_activity where datname = '${name}'`)
            return run(statement)
          })
        }
        await then?.()
      })
    await alone([`create database backup template ${name}`])
    await sleep(2000 + ms)
    await alone(
      [`drop database ${name} with (force)`, `alter database backup rename to ${name}`],
      restorable.redo,
    )
    await server.end()
  }

  const kinds: ((ms: number) => Fault)[] = [
    ...Object.entries(ofOneQueue).map(([name, strike]) => (ms: number) => {
      const subscription = random.pick(subscriptions).name
      return {
        target: rabbitmq,
        name: `queue of ${subscription}: ${name}`,
        strike: () => strike(subscription, ms),
      }
    }),
    (ms) => ({ target: rabbitmq, name: 'rabbitmq: wiped', strike: () => wipeBroker(ms) }),
    ...restorables.map((restorable) => (ms: number) => ({
      target: postgres,
      name: `${restorable.roles[0]}: restored from a backup`,
      strike: () => restore(restorable, ms),
    })),
  ]
  const left: typeof kinds = []

  return function drawLoss(): Fault {
    if (left.length === 0) left.push(...kinds)
    const [kind] = left.splice(random.between(0, left.length - 1), 1)
    return kind(random.between(1000, 3000))
  }
}
