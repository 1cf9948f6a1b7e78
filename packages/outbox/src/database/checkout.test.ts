import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { createFixture, Ping } from '../../test/fixture.ts'

const INSERT = 'insert into effects (n) values ($1) returning n'
const circular = {}
circular.self = circular

async function borrow() {
  const f = await createFixture()
  const client = await f.pool.connect()
  onTestFinished(() => client.release())
  return { f, client }
}

test.each([
  ['has values', (client) => client.query(INSERT, [1])],
  ['is an object', (client) => client.query({ text: INSERT, values: [1] })],
  ['has no values', (client) => client.query(INSERT.replace('$1', '1'))],
  ['is named', (client) => client.query({ name: 'insert', text: INSERT, values: [1] })],
  ['takes a callback', (client) => promisify(client.query)(INSERT, [1])],
])('a first statement that %s is inside its transaction', async (_form, insert) => {
  const { f, client } = await borrow()
  for (const [committed, end] of ['rollback', 'commit'].entries()) {
    await client.query('begin')
    expect(client.getTransactionStatus()).toBe('T')
    expect(await insert(client)).toMatchObject({ command: 'INSERT', rowCount: 1, rows: [{ n: 1 }] })
    expect(await f.count('effects')).toBe(0)
    await client.query(end)
    expect(await f.count('effects')).toBe(committed)
  }
})

test.each([
  ['a syntax error', 'selec 1', undefined, '42601'],
  ['a syntax error with values', 'selec $1', [1], '42601'],
  ['a value that PostgreSQL refuses', INSERT, ['one'], '22P02'],
  ['a value that pg cannot send', INSERT, [circular], undefined],
])(
  'after %s in the first statement, later ones do not commit by themselves',
  async (_fault, text, values, code) => {
    const { f, client } = await borrow()
    await client.query('begin')
    const error = await client.query(text, values).catch((thrown) => thrown)
    await client.query(INSERT, [2]).catch(() => {})
    await client.query('rollback')

    expect(error).toBeInstanceOf(Error)
    expect(error.code).toBe(code)
    expect(await f.count('effects')).toBe(0)
  },
)

test.each([[INSERT, [1]], ['select 1']])(
  'a BEGIN that fails ends the connection: %s',
  async (text, values) => {
    const { client } = await borrow()
    // Too late to change the isolation level, which the second BEGIN asks for.
    await client.query('begin isolation level serializable')
    await client.query('select 1')
    await client.query('begin')

    await expect(client.query(text, values)).rejects.toThrow()
    await expect(client.query('select 1')).rejects.toThrow('The transaction could not begin')
  },
)

test('a last statement commits with its rows, and fails in a transaction that was aborted', async () => {
  const { f, client } = await borrow()
  await client.query('begin')
  await client.query(INSERT, [1])
  expect((await client.query('select 7 as n; commit')).rows).toEqual([{ n: 7 }])
  expect(await f.count('effects')).toBe(1)
  await expect(client.query(INSERT, [2])).rejects.toMatchObject({ code: 'transaction_ended' })
  await client.query('commit')

  await client.query('begin')
  await client.query('select 1 / $1', [0]).catch(() => {})
  await expect(client.query('select 7 as n; commit')).rejects.toMatchObject({ code: '22012' })
  await expect(client.query('commit')).rejects.toMatchObject({ code: 'transaction_ended' })
})

test.each([
  ['no statement', () => {}],
  ['a value that pg cannot send', (client) => client.query(INSERT, [circular]).catch(() => {})],
  ['a value that PostgreSQL refuses', (client) => client.query(INSERT, ['one']).catch(() => {})],
])('a connection released after BEGIN and %s does not swallow the next write', async (_case, use) => {
  const f = await createFixture({ max: 1 })
  const client = await f.pool.connect()
  await client.query('begin')
  await use(client)
  client.release()

  await f.pool.query(INSERT, [1])
  expect(await f.count('effects')).toBe(1)
})

test.each(['commit', 'end', 'abort', 'commit work', 'rollback transaction'])(
  'enqueue refuses a client after %s',
  async (end) => {
    const { f, client } = await borrow()
    await client.query('begin')
    await client.query(end)
    expect(() => f.tandem().enqueue(client, Ping, { n: 1 })).toThrow('open transaction')
  },
)

test('a statement with a callback is refused once its transaction has ended', async () => {
  const { f, client } = await borrow()
  await client.query('begin')
  await client.query('rollback')
  await expect(promisify(client.query)(INSERT, [1])).rejects.toMatchObject({ code: 'transaction_ended' })
  expect(await f.count('effects')).toBe(0)
})
