import { expect, test } from 'vitest'
import { createFixture, Ping, until } from '../../test/fixture.ts'

/** The first transaction on a connection asks about its session. Those after it send their BEGIN ahead. */
async function setUp() {
  const f = await createFixture({ max: 1 })
  const tandem = f.tandem()
  await tandem.transaction(async () => {})
  const other = f.plainPool()
  return { ...f, tandem, ask: async (text) => (await other.query(text)).rows }
}

const insert = `insert into effects (key, n) values ('a', 1) returning n`

test.each([
  ['a simple statement', (tx) => tx.query(insert)],
  ['one with values', (tx) => tx.query(`${insert} + $1 as n`, [0])],
  ['a named one', (tx) => tx.query({ name: 'effect', text: insert })],
])('%s that carries the BEGIN gets its own result, and is rolled back with the rest', async (_, first) => {
  const t = await setUp()
  for (const fails of [true, false]) {
    await t.tandem
      .transaction(async (tx) => {
        expect(await first(tx)).toMatchObject({ command: 'INSERT', rows: [{ n: 1 }] })
        if (fails) throw new Error('boom')
      })
      .catch((error) => expect(error.message).toBe('boom'))
    await t.tandem.transaction(async () => {})
  }
  expect(await t.effects('a')).toEqual([1])
})

test('work that waits before its first statement is idle in a transaction, as the server sees it', async () => {
  const t = await setUp()
  const idle = `select from pg_stat_activity where datname = current_database() and state = 'idle in transaction'`
  await t.tandem.transaction(async (tx, { enqueue }) => {
    await until(async () => (await t.ask(idle)).length === 1)
    await enqueue(Ping, { n: 1 })
    expect((await tx.query(insert)).rows).toEqual([{ n: 1 }])
  })
  expect([await t.effects('a'), await t.count('tandem.outbox')]).toEqual([[1], 1])
})

test.each([[[]], [[0]]])(
  'if the guard cannot be declared, the statement behind it does not run (values: %j)',
  async (values) => {
    const t = await setUp()
    await t.ask('drop function tandem.refuse_commit')
    const writing = t.tandem.transaction((tx) =>
      tx.query(values.length > 0 ? `${insert} + $1` : insert, values),
    )
    await expect(writing).rejects.toThrow('refuse_commit')
    expect(await t.ask('select from effects')).toEqual([])
  },
)
