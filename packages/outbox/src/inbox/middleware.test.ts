import { AsyncLocalStorage } from 'node:async_hooks'
import { expect, test } from 'vitest'
import { createFixture, Ping, Pong, range, recordEffect, until } from '../../test/fixture.ts'
import { Rejection } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

function kitFor(f, options, handler) {
  const tandem = f.tandem(options)
  tandem.subscription('main').on(Ping, handler)
  return createTestKit(tandem)
}

test('middleware nests around the handler and its compensation, inside their transactions', async () => {
  const f = await createFixture()
  const calls = []
  const named = (name) => async (message, context, next) => {
    calls.push(`${name} ${context.step} ${context.subscription}`)
    await recordEffect({ data: { key: context.step, n: message.data.n } }, context)
    await next()
    calls.push(`/${name}`)
  }
  const kit = kitFor(
    f,
    { middleware: [named('outer'), named('inner')] },
    { handle: () => Promise.reject(new Rejection('no')), compensate: () => calls.push('compensate') },
  )

  expect(await kit.deliver('main', Ping, { n: 7 })).toMatchObject({ status: 'compensated' })
  expect(calls.join(', ')).toBe(
    'outer handle main, inner handle main, outer compensate main, inner compensate main, compensate, /inner, /outer',
  )
  expect([await f.effects('handle'), await f.effects('compensate')]).toEqual([[], [7, 7]])
})

test.each([
  ['swallows the failure', (_m, _c, next) => next().catch(() => {}), 'failed'],
  ['does not await next', (_m, _c, next) => void next(), 'failed'],
  ['never calls next', () => {}, 'must call next() once'],
  ['calls next twice', (_m, _c, next) => next().catch(next), 'must call next() once'],
  [
    'throws another error',
    (_m, _c, next) => next().catch(() => Promise.reject(new Error('mapped'))),
    'mapped',
  ],
])('a middleware that %s leaves the message unapplied', async (_, middleware, error) => {
  const f = await createFixture()
  const handle = (...args) => recordEffect(...args).then(() => Promise.reject(new Error('failed')))
  const delivered = await kitFor(f, { middleware }, { handle }).deliver('main', Ping, { key: 'a', n: 1 })
  expect(delivered).toMatchObject({ status: 'pending', lastError: expect.stringContaining(error) })
  expect(await f.effects('a')).toEqual([])
})

test("a tenant travels from a header to row-level security, and on to the handler's reply", async () => {
  const f = await createFixture()
  await f.pool.query(`
    insert into effects (key, n) values ('north', 1), ('south', 2);
    alter table effects enable row level security;
    create policy own_rows on effects using (key = current_setting('app.tenant'))`)
  const tenant = new AsyncLocalStorage()
  const options = {
    onEnqueue: () => ({ tenantid: tenant.getStore() }),
    async middleware({ headers }, { tx }, next) {
      await tx.query(`select set_config('app.tenant', $1, true)`, [headers.tenantid ?? ''])
      await tenant.run(headers.tenantid, next)
    },
  }
  const kit = kitFor(f, options, {
    async handle(_message, { tx, enqueue }) {
      await tx.query('set local role pg_read_all_data')
      const { rows } = await tx.query('select coalesce(sum(n), 0)::integer as n from effects')
      await tx.query('set local role none')
      await enqueue(Pong, rows[0])
    },
  })

  for (const headers of [{ tenantid: 'south' }, { tenantid: 'north' }, {}])
    await kit.deliver('main', Ping, { n: 0 }, { headers })
  expect(await f.rows('select data, headers from tandem.outbox order by position')).toEqual([
    { data: { n: 2 }, headers: { tenantid: 'south' } },
    { data: { n: 1 }, headers: { tenantid: 'north' } },
    { data: { n: 0 }, headers: null },
  ])
})

test('a call has middleware too, with no tx', async () => {
  const f = await createFixture()
  const seen = []
  const middleware = (_message, { tx }, next) => seen.push(tx) && next()
  await kitFor(f, { middleware }, { transaction: false, handle() {} }).deliver('main', Ping, { n: 1 })
  expect(seen).toEqual([undefined])
})

test('under middleware, a batch never mixes tenants', async () => {
  const f = await createFixture()
  await f.receive(range(6).map((n) => ({ key: `k${n}`, n })))
  await f.rows(
    `update tandem.inbox_messages set headers = jsonb_build_object('tenant', position % 2, 'tracestate', key)`,
  )
  const batches = []
  const tandem = f.tandem({ middleware: (_message, { messages }, next) => batches.push(messages) && next() })
  tandem.subscription('main').on(Ping, { handleBatch() {} })
  await f.relay()
  await tandem.start()

  await until(() => batches.flat().length === 6)
  expect(batches.map((batch) => batch.map(({ headers }) => headers.tenant).join('')).sort()).toEqual([
    '000',
    '111',
  ])
})

test('onEnqueue adds headers to what a handler sends, and may refuse a message', async () => {
  const f = await createFixture()
  const onEnqueue = ({ data, causedBy }) => {
    if (data.n < 0) throw new Error('refused')
    return { tenantid: causedBy?.headers.tenantid, by: 'hook' }
  }
  const handle = ({ data }, { enqueue }) => enqueue(Pong, data, { headers: { by: 'caller' } })
  const kit = kitFor(f, { onEnqueue }, { handle })

  await kit.deliver('main', Ping, { n: 1 }, { headers: { tenantid: 'north', other: 'x' } })
  expect(await kit.deliver('main', Ping, { n: -1 })).toMatchObject({ lastError: 'refused' })
  expect(await f.rows('select headers from tandem.outbox')).toEqual([
    { headers: { tenantid: 'north', by: 'caller' } },
  ])
})
