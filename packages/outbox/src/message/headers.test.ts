import { expect, test } from 'vitest'
import { createFixture, Ping, until } from '../../test/fixture.ts'
import { createAdmin } from '../admin/index.ts'
import { readEvent } from './read-event.ts'

test('headers reach the handler from enqueue, from SQL, and through scheduled and prepared messages', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  const seen = {}
  const headers = { tenantid: 'nörth "1"\n', empty: '' }
  tandem.checkBack(Ping, {
    afterMs: 0,
    check: (message) => (message.headers.tenantid ? 'commit' : 'rollback'),
  })
  tandem
    .subscription('main')
    .on(Ping, { handle: (message) => Object.assign(seen, { [message.id]: message.headers }) })
  await f.relay()
  await tandem.start()

  await tandem.transaction(async (tx, { enqueue, prepare }) => {
    await enqueue(Ping, { key: 'a', n: 1 }, { id: 'none' })
    await enqueue(Ping, { key: 'a', n: 1 }, { id: 'now', headers: { ...headers, unset: undefined } })
    await enqueue(Ping, { n: 1 }, { id: 'scheduled', headers, deliverAt: new Date(Date.now() + 50) })
    await prepare(Ping, { n: 1 }, { id: 'prepared', headers })
    await tx.query(`select tandem.enqueue('ping', 'a', '{"n": 1}', id => 'sql', headers => $1)`, [headers])
  })

  await until(() => Object.keys(seen).length === 5)
  expect(seen).toEqual({ none: {}, now: headers, scheduled: headers, prepared: headers, sql: headers })
  const admin = createAdmin({ name: 'test', pool: f.pool })
  for (const table of ['held', 'outbox', 'inbox'])
    expect(await admin.show(table, 'prepared')).toMatchObject([{ headers }])
})

test("a number in another producer's header keeps every digit", () => {
  const event = `{"specversion":"1.0","id":"1 \\" 2","source":"s","type":"t","data":[1],"account":12345678901234567891,"rate":0.10000000000000000001,"n":7}`
  const { received } = readEvent({ content: Buffer.from(event), fields: {}, properties: {} })
  expect(received.headers).toEqual({
    account: '12345678901234567891',
    rate: '0.10000000000000000001',
    n: '7',
  })
})

test('the library and SQL refuse the same headers', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  const reserved =
    'id source type time data subject specversion dataschema datacontenttype partitionkey correlationid causationid traceparent tandemdataversion'
  const cases = [
    ...['tenantId', 'tenant-id', 'a_b', '', 'é', 'a\n'].map((name) => [
      { [name]: 'x' },
      'lower-case letters and digits',
    ]),
    ...reserved.split(' ').map((name) => [{ [name]: 'x' }, 'reserved']),
    [{ a: 1 }, 'must be a string'],
    [{ a: 'é'.repeat(4096) }, 'over the limit of 8192'],
  ]
  for (const [headers, problem] of cases) {
    await expect(
      tandem.transaction((_, { enqueue }) => enqueue(Ping, { n: 1 }, { headers })),
    ).rejects.toThrow(problem)
    await expect(f.rows(`select tandem.enqueue('ping', null, '{}', headers => $1)`, headers)).rejects.toThrow(
      problem,
    )
  }
  const asMap = { headers: new Map([['a', 'b']]) }
  await expect(tandem.transaction((_, { enqueue }) => enqueue(Ping, { n: 1 }, asMap))).rejects.toThrow(
    'plain object',
  )
  expect(await f.count('tandem.outbox')).toBe(0)
})
