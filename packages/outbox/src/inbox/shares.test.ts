import { AsyncLocalStorage } from 'node:async_hooks'
import { expect, test } from 'vitest'
import { slowTheClock } from '../../../../test/support/slow-clock.ts'
import { createFixture, Ping, Pong, range, recordEffect, until } from '../../test/fixture.ts'
import { fixed, Rejection } from '../index.ts'

const KEYS = 40
const EACH = 5

/** Drains a backlog through a plain handler. Each effect remembers the transaction that wrote it. */
async function drain(
  handle,
  { options = {}, policy = {}, prepare = '', open = 0, keys = KEYS, each = EACH } = {},
) {
  slowTheClock()
  const f = await createFixture()
  await f.rows('alter table effects add column tx xid8 default pg_current_xact_id()')
  await f.rows(prepare)
  await f.receive(range(each).flatMap((n) => range(keys).map((key) => ({ key: `k${key}`, n }))))
  await f.rows(`update tandem.inbox_messages set sent_at = now() - interval '1 minute'`)
  const tandem = f.tandem()
  tandem
    .subscription('main', { shareCommits: true, concurrency: 2, ...options })
    .on(Ping, { handle: (message, context) => handle(message, context, tandem), ...policy })
  await f.relay()
  await tandem.start()
  await until(async () => (await f.count('tandem.inbox where finished_at is null')) === open)
  const commits = () => f.count('(select distinct tx::text from effects) commits')
  return { ...f, commits }
}

const isOdd = ({ data }) => data.key === 'k20' && data.n === 2

async function expectEachOnceInOrder(f, but = {}) {
  for (const key of range(KEYS).map((n) => `k${n}`))
    expect(await f.effects(key), key).toEqual(but[key] ?? range(EACH))
}

test('in a backlog plain handlers share commits, and each reply has its own cause', async () => {
  const f = await drain(async (message, context) => {
    await recordEffect(message, context)
    await context.enqueue(Pong, message.data)
  })
  await expectEachOnceInOrder(f)
  expect(await f.commits()).toBeLessThan(KEYS * EACH)
  expect(await f.count(`tandem.outbox where causation_id = key || (data ->> 'n')`)).toBe(KEYS * EACH)
})

test('a handler that waits for something after its reply still shares commits', async () => {
  const f = await drain(async (message, context) => {
    await recordEffect(message, context)
    await context.enqueue(Pong, message.data)
    await new Promise(process.nextTick)
  })
  await expectEachOnceInOrder(f)
  expect(await f.commits()).toBeLessThan(KEYS * EACH)
})

test('what a handler leaves running enqueues with its own cause, while the next one runs', async () => {
  let resume = () => {}
  let left
  const f = await drain(
    async (message, { tx }, tandem) => {
      resume(tx)
      await left
      left = new Promise((resolve) => {
        resume = resolve
      }).then((next) => next === tx && tandem.enqueue(Pong, message.data))
    },
    { options: { concurrency: 1 } },
  )
  const replies = await f.count('tandem.outbox')
  expect(replies).toBeGreaterThan(0)
  expect(await f.count(`tandem.outbox where causation_id = key || (data ->> 'n')`)).toBe(replies)
})

test('beside a batch handler, whose claims are larger, 50 keys at most share a transaction', async () => {
  slowTheClock()
  const f = await createFixture()
  await f.rows('alter table effects add column tx xid8 default pg_current_xact_id()')
  await f.receive(range(700).map((key) => ({ key: `k${key}`, n: 0 })))
  const tandem = f.tandem()
  tandem
    .subscription('main', { shareCommits: true, concurrency: 1, batchSize: 70 })
    .on(Ping, { handle: recordEffect })
    .on(Pong, { handleBatch() {} })
  await tandem.start()
  await until(async () => (await f.count('effects')) === 700)
  const [{ largest }] = await f.rows(
    'select count(*)::int as largest from effects group by tx::text order by 1 desc limit 1',
  )
  expect(largest).toBe(50)
})

test('without the option, every message has a transaction to itself', async () => {
  const f = await drain(recordEffect, { options: { shareCommits: undefined } })
  expect(await f.commits()).toBe(KEYS * EACH)
})

test.each([
  ['throws', () => Promise.reject(new Rejection('no'))],
  ['swallows an error', (tx) => tx.query('select 1 / 0').catch(() => {})],
  ['sends COMMIT', (tx) => tx.query('commit')],
  ['sends ROLLBACK', (tx) => tx.query('rollback')],
  ['hangs', () => new Promise(() => {})],
])('when one %s, the others in its transaction lose nothing and spend no attempt', async (_, fail) => {
  const handle = async (message, context) => {
    await recordEffect(message, context)
    if (isOdd(message)) await fail(context.tx)
  }
  const policy = { retry: fixed({ retries: 0, delayMs: 0 }), timeoutMs: 3000 }
  const f = await drain(handle, { policy, open: 3 })
  await until(() => f.count(`tandem.inbox where status = 'parked'`))
  await expectEachOnceInOrder(f, { k20: [0, 1] })
  expect(
    await f.rows('select message_id from tandem.inbox where last_error is not null or attempts > 1'),
  ).toEqual([{ message_id: 'k202' }])
})

test.each([
  ['SET LOCAL', `set local app.tenant = 'north'`],
  ['set_config', `select set_config('app.tenant', 'north', true)`],
  ['a temporary copy', 'create temp table mine on commit drop as select 1'],
  ['a savepoint', 'savepoint mine'],
  ['a temporary table', 'create temporary table mine () on commit drop'],
])('a handler that leaves %s behind commits alone', async (_, statement) => {
  const f = await drain(async (message, context) => {
    await recordEffect(message, context)
    if (message.data.key.endsWith('7')) await context.tx.query(statement)
  })
  await expectEachOnceInOrder(f)
  expect(await f.commits()).toBeLessThan(KEYS * EACH)
  const companions = `effects a, effects b where a.key like '%7' and b.tx = a.tx and b.id <> a.id`
  expect(await f.count(companions)).toBe(0)
})

test('a handler that chooses its isolation level gets a transaction to itself', async () => {
  const f = await drain(async (message, context) => {
    if (isOdd(message)) await context.tx.query('set transaction isolation level repeatable read')
    await recordEffect(message, context)
  })
  await expectEachOnceInOrder(f)
  expect(await f.count(`effects where tx = (select tx from effects where key = 'k20' and n = 2)`)).toBe(1)
})

test('handlers that take the same locks in different orders all get through', async () => {
  const f = await drain(async (message, context) => {
    await context.tx.query('select pg_advisory_xact_lock($1)', [message.data.key.slice(1) % 3])
    await recordEffect(message, context)
  })
  await expectEachOnceInOrder(f)
  expect(await f.count('tandem.inbox where attempts <> 1')).toBe(0)
})

test('the backlog of one key shares commits, in order', async () => {
  const f = await drain(recordEffect, { keys: 1, each: 200 })
  expect(await f.effects('k0')).toEqual(range(200))
  expect(await f.commits()).toBeLessThan(100)
})

test.each([
  ['throws', () => Promise.reject(new Rejection('no'))],
  ['sends ROLLBACK', (tx) => tx.query('rollback')],
])(
  'when one in the backlog of a key %s, those before it are applied and those behind it wait',
  async (_, fail) => {
    const handle = async (message, context) => {
      await recordEffect(message, context)
      if (message.data.n === 70) await fail(context.tx)
    }
    const policy = { retry: fixed({ retries: 0, delayMs: 0 }) }
    const f = await drain(handle, { policy, keys: 1, each: 100, open: 30 })
    await until(() => f.count(`tandem.inbox where status = 'parked'`))
    await until(async () => (await f.count('tandem.inbox where claimed_until is not null')) === 0)
    expect(await f.effects('k0')).toEqual(range(70))
    expect(
      await f.rows('select message_id from tandem.inbox where last_error is not null or attempts > 1'),
    ).toEqual([{ message_id: 'k070' }])
  },
)

test('a handler that leaves a setting behind in the backlog of a key holds up none behind it', async () => {
  const handle = async (message, context) => {
    await recordEffect(message, context)
    if (message.data.n % 10 === 7) await context.tx.query(`set local app.tenant = 'north'`)
  }
  const f = await drain(handle, { keys: 1, each: 100 })
  expect(await f.effects('k0')).toEqual(range(100))
  expect(await f.count('effects a, effects b where a.n % 10 = 7 and b.tx = a.tx and b.id <> a.id')).toBe(0)
})

test('each run gets the payload as it was sent, whatever a rolled-back run did to its own', async () => {
  const handle = async (message, context) => {
    message.data.n *= 100
    await recordEffect(message, context)
    if (message.key.endsWith('9') && message.data.n === 200) throw new Rejection('closed')
  }
  const f = await drain(handle, { policy: { compensate() {} } })
  expect(f.logs).toContainEqual(
    expect.objectContaining({ text: 'batch failed, running its messages singly' }),
  )
  expect(await f.rows('select distinct n from effects order by n')).toEqual(
    range(EACH).map((n) => ({ n: 100 * n })),
  )
})

test('a deferred constraint is checked after each handler, and may be broken within one', async () => {
  const prepare = `
    create table ledger (id serial, amount integer);
    create function no_overdraft() returns trigger language plpgsql as $$ begin
      if (select sum(amount) from ledger) < 0 then raise check_violation; end if; return null; end $$;
    create constraint trigger no_overdraft after insert on ledger initially deferred for each row execute function no_overdraft()`
  const handle = async (message, context) => {
    const { n } = message.data
    await recordEffect(message, context)
    for (const amount of { 150: [-5], 151: [5] }[n] ?? [-9, 9])
      await context.tx.query('insert into ledger (amount) values ($1)', [amount])
  }
  const policy = { retry: fixed({ retries: 0, delayMs: 0 }), compensate() {} }
  const f = await drain(handle, { prepare, policy, keys: 1, each: 160 })
  expect(await f.rows(`select message_id from tandem.inbox where status <> 'done'`)).toEqual([
    { message_id: 'k0150' },
  ])
  expect(await f.commits()).toBeLessThan(100)
})

const SET_TENANT = `
  create function set_tenant() returns void language plpgsql as $$ begin set local app.tenant = 'north'; end $$;
  create function enter() returns void language sql as 'select set_tenant()';
  create table visits (n integer);
  alter table effects add column tenant text default nullif(current_setting('app.tenant', true), '');`

test.each([
  ['a function that calls another', '', 'select enter()'],
  [
    'a trigger',
    `create function on_visit() returns trigger language plpgsql as $$ begin perform enter(); return null; end $$;
     create trigger visited after insert on visits execute function on_visit()`,
    'insert into visits values (1)',
  ],
])('a setting that %s makes reaches no other handler', async (_, more, statement) => {
  const handle = async (message, context) => {
    if (message.key.endsWith('7')) await context.tx.query(statement)
    await recordEffect(message, context)
  }
  const f = await drain(handle, { prepare: SET_TENANT + more })
  await expectEachOnceInOrder(f)
  expect(await f.count(`effects where (tenant is not null) <> (key like '%7')`)).toBe(0)
})

test.each([true, false])(
  'a context that a handler enters reaches no other (shareCommits: %s)',
  async (shareCommits) => {
    const tenant = new AsyncLocalStorage()
    const inherited = []
    const handle = async (message, context) => {
      if (tenant.getStore()) inherited.push(tenant.getStore())
      tenant.enterWith(message.id)
      await recordEffect(message, context)
      tenant.enterWith(message.id)
    }
    await drain(handle, { options: { shareCommits } })
    tenant.disable()
    expect(inherited).toEqual([])
  },
)

test('shareCommits must be true or false', async () => {
  const f = await createFixture()
  expect(() => f.tandem().subscription('main', { shareCommits: 'yes' })).toThrow(
    'shareCommits must be true or false',
  )
})
