import { fileURLToPath } from 'node:url'
import { createAdmin } from '@tandem/outbox/admin'
import { startChild } from '@tandem/servers'
import { expect, inject, onTestFinished, test } from 'vitest'
import { createFixture, range, until } from '../../packages/outbox/test/fixture.ts'
import { storeInInbox } from '../support/stored-inbox.ts'

const PROGRAM = fileURLToPath(new URL('../support/read-model-process.js', import.meta.url))
const pings = (from, count) => range(count).map((n) => ({ key: `k${n % 40}`, n: from + n }))

test('a rebuild through kills gives the same rows as a clean run, and sends nothing', async () => {
  const f = await createFixture()
  await (await f.relay()).stop() // So that the fixture deletes the queue.
  const admin = createAdmin({ name: 'db', pool: f.pool })
  async function start(diesIn) {
    const options = { databaseUrl: f.url, amqpUrl: inject('amqpUrl'), exchange: f.exchange, diesIn }
    const child = await startChild(process.execPath, [PROGRAM], {
      env: { READ_MODEL_OPTIONS: JSON.stringify(options) },
      stdio: ['ignore', 'inherit', 'inherit'],
    })
    onTestFinished(() => child.stop())
    return child
  }
  const drained = () =>
    until(async () => (await f.count('tandem.inbox_unfinished')) === 0, { timeoutMs: 90_000 })
  const digests = () => f.rows('select * from digests order by key')
  await f.rows('create table digests (key text primary key, digest text)')

  // Another subscription's messages lie between its own, so that reopening takes more than one step.
  await f.receive(pings(0, 500))
  await f.rows(
    storeInInbox(
      'subscription, source, message_id, type, ordered, data, size_bytes, status, finished_at',
      `select 'other', 'test', n, 'ping', false, '{}', 2, 'done', now() from generate_series(1, 10000) n`,
    ),
  )
  await f.receive(pings(500, 500))
  const first = await start()
  await drained()
  await first.stop()
  const clean = await digests()
  const sent = await f.rows('table tandem.outbox')
  expect([clean.length, sent.length]).toEqual([40, 1000])
  // A message that is sent again must not be hidden by its id being known.
  await f.rows(
    `delete from tandem.outbox; update digests set digest = 'wrong'; insert into digests values ('stray', '')`,
  )

  await admin.rebuild('main', { actor: 'ann' })
  for (const place of ['reset', 1, 250, 150]) await (await start(place)).exited
  expect(await admin.readModels()).toMatchObject([{ rebuild: { state: 'running', messages: 1000 } }])
  await Promise.all([start(100), start()])
  await drained()
  await until(async () => (await admin.readModels())[0].rebuild.state === 'finished')

  expect(await digests()).toEqual(clean)
  expect(await f.count('tandem.outbox')).toBe(0)
  expect(await f.count(`tandem.inbox where status <> 'done'`)).toBe(0)
}, 180_000)
