import { expect, test } from 'vitest'
import { range, until } from '../../test/fixture.ts'
import { createStreamRig } from '../../test/stream-rig.ts'
import { RECEIPTS_KEY, streamExchange } from '../broker/layout.ts'

test.each(['quorum', 'classic'])(
  'a purge of a %s queue is filled before anything newer is applied',
  async (queueType) => {
    const t = await createStreamRig()
    await t.relay({}, { queueType })
    await t.publish(0, 40)
    await t.purge()
    await t.publish(40, 50)
    await t.consume({ queueType })

    await t.applied(50)
    await until(() => t.events.some(({ state }) => state === 'closed'))
    expect(t.events).toEqual([
      { subscription: 'main', state: 'opened' },
      { subscription: 'main', messages: 50 },
      { subscription: 'main', state: 'closed' },
    ])
  },
)

test('a purge at the tail is found with nothing more being sent, and by a relay that did not send it', async () => {
  const t = await createStreamRig()
  const relay = await t.relay()
  const consumer = await t.consume()
  await t.publish(0, 5)
  await t.applied(5)
  await consumer.stop()
  await t.publish(5, 500)
  await relay.stop()
  await t.purge()

  await Promise.all([t.relay(), t.consume()])
  await t.applied(500)
  expect(await t.rows('select resent::integer from tandem.subscribers')).toEqual([{ resent: 495 }])
  expect(await t.effects('a')).toEqual(range(500))
})

test('a refusal among many of one key that are on the wire loses and reorders none', async () => {
  const t = await createStreamRig()
  await t.relay({}, { pipelineKeys: true })
  await t.consume()
  await t.publish(0, 1)
  // Rows go abreast once a receipt has shown that the subscriber reads this epoch's markers.
  await until(() => t.count('tandem.subscribers where heard_at is not null and acknowledged = 1'))
  const channel = await t.channel()
  const epochs = await t.count('tandem.stream_epochs')

  let sent = 1
  await until(async () => {
    const { queue } = await channel.assertQueue('', {
      exclusive: true,
      maxLength: 20,
      arguments: { 'x-overflow': 'reject-publish' },
    })
    await channel.bindQueue(queue, t.exchange, 'ping')
    const published = t.publish(sent, sent + 60)
    sent += 60
    await until(() => t.count("tandem.outbox where attempts > 0 and status = 'pending'"))
    await channel.deleteQueue(queue)
    await published
    // Only a refusal with others of its key on the wire ends the epoch.
    return (await t.count('tandem.stream_epochs')) > epochs
  })
  await t.applied(sent)
  expect(t.logs.filter(({ text }) => text.includes('pipelining suspended'))).toHaveLength(1)
})

test("the database refuses a relay's reads and marks once the log is not as that relay left it", async () => {
  const t = await createStreamRig()
  const [{ epoch }] = await t.rows('select tandem.next_epoch() as epoch')
  const read = (marked) =>
    t.rows(`select from tandem.read_outbox($1, $2, 9, 999, '{}') where position is not null`, epoch, marked)
  const mark = async (head) =>
    (
      await t.rows(`select tandem.mark_numbered($1, $2, '{null}', '{null}', '{}', '{}') as done`, epoch, head)
    )[0].done

  expect([await mark(1), await mark(0), await mark(0)]).toEqual([false, true, false])
  expect(await read(1)).toEqual([])
  await expect(read(2)).rejects.toThrow('epoch has ended')
  await t.rows('select tandem.next_epoch()')
  await expect(read(1)).rejects.toThrow('epoch has ended')
  expect(await mark(1)).toBe(false)
})

test('an epoch is the microsecond at which it began, so that clones which hear one receipt do not share it', async () => {
  const t = await createStreamRig()
  const now = 'extract(epoch from clock_timestamp()) * 1000000'
  const [{ before, epoch, after }] = await t.rows(
    `select (${now})::bigint as before, tandem.next_epoch() as epoch, (${now})::bigint as after`,
  )
  expect(Number(epoch)).toBeGreaterThanOrEqual(Number(before))
  expect(Number(epoch)).toBeLessThanOrEqual(Number(after))
})

test('a malformed or absurd receipt is counted, and changes nothing', async () => {
  const t = await createStreamRig()
  await t.relay()
  await t.publish(0, 3)
  const [{ id, epoch }] = await t.rows('select id, epoch::float8 from tandem.stream')
  const receipt = (fields) =>
    JSON.stringify({ subscription: 'main', types: ['ping'], cursors: {}, ...fields })
  const cursor = (reach) =>
    receipt({ cursors: { [id]: { reached: [{ epoch, n: 1, ...reach }], gap: null } } })
  const bodies = [
    '\xff\0',
    'null',
    ' '.repeat(2 ** 20 + 1),
    receipt({ subscription: "x'; --" }),
    receipt({ types: ['#'] }),
    receipt({ types: ['\ud800'] }),
    receipt({ cursors: { [id]: null } }),
    cursor({ n: -1 }),
    cursor({ n: 4 }),
    cursor({ n: 1e30 }),
    cursor({ epoch: 9e15 }),
    cursor({ epoch: 1, message: { n: 1, id: '\0' } }),
    cursor({ epoch: 1, message: { n: 1, id: '\ud800' } }),
  ]
  const channel = await t.channel()
  for (const body of bodies) channel.publish(streamExchange(t.exchange), RECEIPTS_KEY, Buffer.from(body))

  await until(async () => (await t.admin.status()).stream.badReceipts === bodies.length)
  expect(t.events).toEqual(bodies.map(() => ({ reason: expect.any(String) })))
  expect((await t.admin.status()).stream.subscribers).toMatchObject([{ name: 'main', silentMs: null }])
})
