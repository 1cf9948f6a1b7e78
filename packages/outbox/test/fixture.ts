import { connect } from 'amqplib'
import pg from 'pg'
import Type from 'typebox'
import { inject, onTestFinished } from 'vitest'
import { createMigratedDatabase, uniqueName } from '../../../test/support/database.ts'
import { ownerExchange, streamExchange } from '../src/broker/layout.ts'
import { createPool, createRelay, createTandem, defineEvent, fromPg, queueName } from '../src/index.ts'

export { until } from '../../../test/support/until.ts'

const Numbered = Type.Object({ key: Type.Optional(Type.String()), n: Type.Integer() })
export const Ping = defineEvent('ping', Numbered, { key: (data) => data.key ?? null })
export const Pong = defineEvent('pong', Numbered, { key: (data) => data.key ?? null })

/** A handler whose table has no constraint that would hide a repeat. */
export const recordEffect = ({ data }, { tx }) =>
  tx.query('insert into effects (key, n) values ($1, $2)', [data.key, data.n])

export const range = (length) => Array.from({ length }, (_, n) => n)

/** A promise that resolves when `open` is called. */
export function latch() {
  let open
  const opened = new Promise((resolve) => {
    open = resolve
  })
  return Object.assign(opened, { open })
}

/** A migrated database and an exchange for one test. All is stopped afterwards; a failed test keeps its data. */
export async function createFixture(poolOptions = {}, makeDatabase = createMigratedDatabase) {
  const database = await makeDatabase()
  const pool = createPool(database.url, poolOptions)
  await pool.query('create table if not exists effects (id serial, key text, n integer)')
  const exchange = uniqueName('test')
  const amqpUrl = inject('amqpUrl')
  const logs = []
  const log = (level) => (fields, text) => logs.push({ level, text, ...fields })
  const logger = { debug() {}, info: log('info'), warn: log('warn'), error: log('error') }
  const running = []
  const pools = [pool]
  const queues = new Set()
  let connection

  async function channel() {
    connection ??= await connect(amqpUrl)
    return connection.createConfirmChannel()
  }

  onTestFinished(async ({ task }) => {
    await Promise.all(running.map((part) => part.stop()))
    const learned = await pool
      .query('select name from tandem.subscribers where heard_at is not null')
      .catch(() => {})
    for (const { name } of learned?.rows ?? []) queues.add(name)
    await Promise.all(pools.map((one) => one.end()))
    if (queues.size > 0) {
      const cleaner = await channel()
      for (const queue of queues) await cleaner.deleteQueue(queueName(exchange, queue))
      const owners = [...queues].map((queue) => ownerExchange(exchange, queue))
      for (const name of [exchange, streamExchange(exchange), ...owners]) await cleaner.deleteExchange(name)
    }
    await connection?.close()
    if (task.result?.state !== 'fail') await database.drop()
  })

  const rows = async (text, ...values) => (await pool.query(text, values)).rows
  function endAfterwards(other) {
    pools.push(other)
    return other
  }
  return {
    url: database.url,
    pool,
    exchange,
    logs,
    logger,
    rows,
    channel,
    effects: async (key) =>
      (await rows('select n from effects where key = $1 order by id', key)).map(({ n }) => n),
    count: async (from) => Number((await rows(`select count(*) from ${from}`))[0].count),
    endAfterwards,
    /** A pool such as an application brings, with no timeouts. */
    plainPool: (options) => endAfterwards(new pg.Pool({ connectionString: database.url, ...options })),
    /** Puts pings in the inbox of the subscription `main`, as its intake would. */
    receive(pings) {
      const common = { source: 'test', type: 'ping', size_bytes: 20 }
      const arrivals = pings.map((data) => ({
        ...common,
        message_id: `${data.key}${data.n}`,
        key: data.key,
        data,
      }))
      return rows(`select tandem.append_inbox('main', true, $1)`, JSON.stringify(arrivals))
    },
    tandem(options = {}) {
      const tandem = createTandem({ db: fromPg(pool), source: 'test', amqpUrl, exchange, logger, ...options })
      running.push(tandem)
      return tandem
    },
    async relay(topology = {}, options = {}) {
      const subscriptions = topology.subscriptions ?? [{ name: 'main', types: ['ping'] }]
      for (const { name } of subscriptions) queues.add(name)
      const relay = createRelay({
        pool,
        amqpUrl,
        logger,
        topology: { source: 'test', exchange, ...topology, subscriptions },
        ...options,
      })
      running.push(relay)
      await relay.start()
      return relay
    },
  }
}
