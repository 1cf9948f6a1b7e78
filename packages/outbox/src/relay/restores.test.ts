// After a restore or a failover, a position that the relay has in memory may be another message's.
import { expect, onTestFinished, test } from 'vitest'
import { startProxy } from '../../../../test/support/proxy.ts'
import { createFixture, latch } from '../../test/fixture.ts'
import { apart } from '../../test/stream-rig.ts'
import { createPool } from '../index.ts'
import { recordRefusals } from './outbox-queries.ts'
import { recallEpochs } from './receipt-queries.ts'

test('the mark of a message that a restore took does not fall on the one that has its position', async () => {
  const { sender, receiver, consume } = await apart()
  const proxy = await startProxy(sender.url)
  onTestFinished(proxy.close)
  const cutOff = latch()
  let confirmed = 0
  function published() {
    if (++confirmed !== 2) return
    proxy.refuse()
    cutOff.open()
  }
  const pool = sender.endAfterwards(createPool(proxy.url))
  const relay = await sender.relay({}, { pool, observer: { published } })
  onTestFinished(() => relay.stop())
  await consume()
  const send = (n) => sender.rows(`select tandem.enqueue('ping', 'a', $1)`, { key: 'a', n })

  await sender.publish(0, 1)
  const restore = await sender.backUp()
  await send(1)
  await cutOff
  await receiver.applied(2)
  await restore()
  await sender.rows('alter table tandem.outbox alter position restart with 2')
  await send(2)
  proxy.heal()

  await receiver.applied(3)
  await sender.problem('sender_restored')
})

test("a refusal is not recorded for another message at its own one's position", async () => {
  const f = await createFixture()
  await f.rows(`select tandem.enqueue('ping', 'a', '{}', id => 'new')`)
  async function waitsAfterRefusalOf(message_id) {
    await recordRefusals(f.pool, [{ position: '1', message_id, error: 'no', delay_ms: 0 }])
    return f.count('tandem.outbox where waiting')
  }
  expect([await waitsAfterRefusalOf('lost'), await waitsAfterRefusalOf('new')]).toEqual([0, 1])
})

test('a refused message is not due again before an earlier one of its key, whose mark was lost', async () => {
  const f = await createFixture()
  for (const id of ['first', 'second'])
    await f.rows(`select tandem.enqueue('ping', 'a', '{}', id => $1::text)`, id)
  await recordRefusals(f.pool, [
    { position: '1', message_id: 'first', error: 'no', delay_ms: 3_600_000 },
    { position: '2', message_id: 'second', error: 'no', delay_ms: 0 },
  ])
  const read = (inMemory) => f.rows('select message_id from tandem.read_outbox(0, 0, 9, 999, $1)', inMemory)
  expect(await read([])).toEqual([{ message_id: null }])
  expect(await read([1])).toEqual([{ message_id: 'second' }])
})

test('a message whose mark was lost is no sign of a restore once retention may have deleted it', async () => {
  const f = await createFixture()
  const [{ epoch }] = await f.rows('select to_jsonb(tandem.next_epoch()) as epoch')
  await f.rows('select tandem.next_epoch()')
  const reached = [{ epoch, n: 1, message: { n: 1, id: 'gone', sentAtMs: Date.now() - 60_000 } }]
  expect(await recallEpochs(f.pool, reached)).toMatchObject([{ forgotten: true }])
  await f.rows('update tandem.relay set expired_through = now()')
  expect(await recallEpochs(f.pool, reached)).toMatchObject([{ forgotten: false }])
})
