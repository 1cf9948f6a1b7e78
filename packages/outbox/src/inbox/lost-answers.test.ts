import { expect, onTestFinished, test } from 'vitest'
import { startProxy } from '../../../../test/support/proxy.ts'
import { createFixture, Ping, recordEffect, until } from '../../test/fixture.ts'
import { createPool, fromPg } from '../index.ts'

const handleBatch = async (messages, context) => {
  for (const message of messages) await recordEffect(message, context)
}

test.each([
  ['one message', { handle: recordEffect }, ['a']],
  ['a batch', { handleBatch }, ['a', 'b']],
])('a lost reply to the COMMIT of %s costs the next of each key no death', async (_job, handler, keys) => {
  const f = await createFixture()
  const proxy = await startProxy(f.url)
  const pool = createPool(proxy.url)
  const tandem = f.tandem({ db: fromPg(pool) })
  onTestFinished(async () => {
    await tandem.stop()
    await pool.end()
    await proxy.close()
  })
  const messages = [1, 2].flatMap((n) =>
    keys.map((key) => ({
      source: 'test',
      message_id: `${key}${n}`,
      type: 'ping',
      key,
      data: { key, n },
      size_bytes: 20,
    })),
  )
  await f.relay()
  await f.rows(`select tandem.append_inbox('main', true, $1)`, JSON.stringify(messages))
  const cut = proxy.cutCommitReply('insert into effects')
  tandem.subscription('main', { batchSize: 4 }).on(Ping, handler)
  await tandem.start()
  await cut

  await until(async () => (await f.count(`tandem.inbox where status = 'done'`)) === messages.length)
  for (const key of keys) expect(await f.effects(key)).toEqual([1, 2])
  expect(await f.rows('select message_id from tandem.inbox where deaths > 0')).toEqual([])
})
