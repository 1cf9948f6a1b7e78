import { expect, inject, test } from 'vitest'
import { assertClean } from '../support/checker.ts'
import { OLD_RABBITMQ } from '../support/extra-programs.ts'
import { startJournal } from '../support/journal-rig.ts'
import { ownCluster, ownRabbitmq } from '../support/own-servers.ts'
import { readQueues, withChannel } from '../support/queues.ts'
import { forTest, shopForTest } from '../support/shop-suite.ts'
import { until } from '../support/until.ts'

const versionOf = (amqpUrl) =>
  withChannel(amqpUrl, async ({ connection }) => connection.serverProperties.version)

/** RabbitMQ 4 drops a message after 20 redeliveries unless told otherwise, and 3 misreads "no limit". */
async function killConsumer25Times(amqpUrl) {
  const journal = await startJournal({ amqpUrl })
  const queueBecomes = (depth, consumers) =>
    until(async () => {
      const queue = await readQueues(amqpUrl, [journal.queue])
      // Each consumer's receipts add markers to what waits.
      return (depth === 0 ? queue.depth === 0 : queue.depth >= depth) && queue.consumers === consumers
    })
  await journal.startRelay()
  await journal.sendMany(100, 10)
  await queueBecomes(100, 0)

  // With the inbox locked, the consumer can store nothing, and so acknowledges nothing.
  const locker = await journal.db.connect()
  try {
    await locker.query('begin; lock table tandem.inbox_messages in exclusive mode')
    for (let kills = 0; kills < 25; kills++) {
      const consumer = await journal.spawn('worker')
      await queueBecomes(0, 1)
      await consumer.kill()
      await queueBecomes(100, 0)
    }
  } finally {
    locker.release(true)
  }
  await journal.startWorker()
  await journal.verify()
}

test('a consumer killed 25 times while it holds deliveries loses none', async ({ annotate }) => {
  await annotate(`RabbitMQ ${await versionOf(inject('amqpUrl'))}`)
  await killConsumer25Times(inject('amqpUrl'))
})

test('a consumer killed 25 times while it holds deliveries loses none on RabbitMQ 3', async ({ skip }) => {
  skip(!OLD_RABBITMQ.path, OLD_RABBITMQ.howToGet)
  const { url } = await forTest(ownRabbitmq({ programs: OLD_RABBITMQ.path }))
  expect(await versionOf(url)).toMatch(/^3\./)
  await killConsumer25Times(url)
})

test("one message above the broker's size limit stops alone, and shows why", async () => {
  const rabbitmq = await forTest(ownRabbitmq({ settings: { max_message_size: 65_536 } }))
  const journal = await startJournal({ amqpUrl: rabbitmq.url })
  await journal.sendMany(50, 10)
  const id = await journal.send('large', { note: 'x'.repeat(100_000), fate: 'parked' })
  await journal.sendMany(49, 10)
  await Promise.all([journal.startRelay(), journal.startWorker()])

  await journal.verify()
  const { rows } = await journal.db.query(
    'select message_id, status, last_error from tandem.outbox where last_error is not null',
  )
  expect(rows).toEqual([
    { message_id: id, status: 'pending', last_error: expect.stringContaining('limit of 65536') },
  ])
})

test('work goes on by itself when the node that leads the queues of a cluster of three is killed', async () => {
  const cluster = await forTest(ownCluster(3))
  const route = (databaseUrl) => ({ DATABASE_URL: databaseUrl, AMQP_URL: cluster.url })
  const shop = await shopForTest({ amqpUrl: cluster.url, route })
  const listed = await cluster.nodes[0].ctl('list_queues', 'type', 'leader', 'members', '--formatter', 'json')
  const { leader, members } = JSON.parse(listed).find(({ type }) => type === 'quorum')
  expect(members).toHaveLength(3)

  await shop.underTraffic(async () => {
    await cluster.nodes.find(({ nodeName }) => nodeName === leader).kill()
    await shop.roundTrip(60_000)
  })
  assertClean(await shop.finish())
})

test('work goes on while the node that every process uses is cut off from the other two, and after it is back', async () => {
  const cluster = await forTest(ownCluster(3))
  const route = (databaseUrl) => ({ DATABASE_URL: databaseUrl, AMQP_URL: cluster.url })
  const shop = await shopForTest({ amqpUrl: cluster.url, route })
  const [lonely, ...majority] = cluster.nodes
  // With another cookie for them, Erlang can neither reach those nodes nor be reached by them. Clients still can.
  const forOthers = (work) =>
    lonely.ctl('eval', `[begin ${work} end || Node <- [${majority.map(({ nodeName }) => `'${nodeName}'`)}]].`)
  const seenBy = async (node) => (await node.ctl('eval', 'length(rabbit_nodes:list_reachable()).')).trim()

  await shop.underTraffic(async () => {
    await forOthers('erlang:set_cookie(Node, partitioned), erlang:disconnect_node(Node)')
    await shop.roundTrip(100_000)
    expect([await seenBy(lonely), await seenBy(majority[0])]).toEqual(['1', '2'])

    await forOthers('erlang:set_cookie(Node, erlang:get_cookie()), net_adm:ping(Node)')
    await until(async () => (await seenBy(lonely)) === '3', { timeoutMs: 60_000 })
    await shop.roundTrip(60_000)
  })
  assertClean(await shop.finish())
})
