// Two intakes and two workers take seeded random steps on real connections, one step at a time. A step may stop at a
// lock, and every transaction stays open across steps, so the run meets each race on purpose and can be repeated.

import { randomUUID } from 'node:crypto'
import pg from 'pg'
import { expect, onTestFinished, test, vi } from 'vitest'
import { seededRandom } from '../../../../test/support/random.ts'
import { createFixture, Ping, range, recordEffect } from '../../test/fixture.ts'
import { PgConnection } from '../database/pg-connection.ts'
import { pgSql } from '../database/sql.ts'
import { createTestKit } from '../testing/index.ts'
import { LaneQueues } from './queues.ts'
import { finishing, takeTurn } from './store.ts'

const STEPS = 300
const DEADLOCK = '40P01'
const LOCK_TO_DELETE = 'for update skip locked'

/** Each rule, and the changes to a function's text that take it out. */
const RULES = {
  'intakes take turns': [['append_inbox', /perform pg_advisory_xact_lock.*/, '']],
  'an intake locks the lanes that it adds to': [['append_inbox', ' for key share', '']],
  'deleting excludes an intake': [['settle_lanes', LOCK_TO_DELETE, 'for no key update skip locked']],
  'a later statement finds the lane empty': [
    [
      'settle_lanes',
      LOCK_TO_DELETE,
      `and not exists (select from tandem.lane_line(inbox_lanes)) ${LOCK_TO_DELETE}`,
    ],
    ['settle_lanes', 'position is null and stays is not true', 'stays is not true'],
    ['settle_lanes', '(line.position is not null or line.stays)', 'line.stays'],
  ],
  'the fence': [['finish_messages', 'for_subscription;', 'for_subscription on conflict do nothing;']],
}

/** Lets the run stop a settle after its statement has begun, and before that takes its lock. */
const GATE = [
  'settle_lanes',
  'select name from tandem.inbox_lanes where',
  '$& (select pg_advisory_xact_lock_shared(pg_backend_pid())::text) is not null and',
]

/** Gives how many messages were not applied exactly once and in their turn. */
async function countWrong(seed, without?) {
  const f = await createFixture()
  const random = seededRandom(`locking ${seed}`)
  for (const [name, find, put] of [GATE, ...(RULES[without] ?? [])]) {
    const [{ text }] = await f.rows('select pg_get_functiondef($1::regproc) as text', `tandem.${name}`)
    expect(text).toMatch(find)
    await f.rows(text.replace(find, put))
  }
  await f.rows('alter function tandem.append_inbox reset lock_timeout')

  async function connect() {
    const client = new pg.Client(f.url)
    await client.connect()
    await client.query(`set deadlock_timeout = '10ms'`)
    onTestFinished(() => client.end())
    return { sql: pgSql(client), pid: client.processID }
  }
  const { sql: control } = await connect()
  let sent = 0
  let ending = false

  async function* intake({ sql }) {
    while (!ending) {
      for (let idle = random.between(0, 8); idle > 0; idle--) yield
      const [n, key] = [++sent, random.pick(['a', 'b'])]
      const arrival = { source: 's', message_id: `${n}`, type: 'ping', key, data: n, size_bytes: 1 }
      await sql('begin')
      // A failed batch is delivered again, so it is no loss. Only an intake without its lock meets one.
      await sql(`select tandem.append_inbox('s', true, $1)`, JSON.stringify([arrival])).catch(() => {})
      for (let open = random.between(1, 4); open > 0; open--) yield
      await sql('commit')
    }
  }

  async function* worker({ sql, pid }) {
    const asker = { sql, subscription: 's', workerId: randomUUID() }
    const size = { lanes: 2, messages: 6, depth: 3 }
    let lanes = []
    for (let claim = 1; ; claim++) {
      const stalls = !ending && random.chance(0.15)
      await sql(
        `insert into tandem.inbox_workers (id, knows, alive_until) values ($1, '{}', $2)
         on conflict (id) do update set alive_until = excluded.alive_until`,
        asker.workerId,
        stalls ? '-infinity' : 'infinity',
      )
      await control('select pg_advisory_lock($1)', pid)
      await sql('begin')
      const queues = new LaneQueues({ ping: 1 }).next()
      const wasEnding = ending
      const turn = takeTurn(asker, {
        ...size,
        claim,
        openClaims: [],
        handedBack: lanes,
        successes: null,
        queues,
      }).catch((error) => expect(error.code).toBe(DEADLOCK))
      yield
      await control('select pg_advisory_unlock($1)', pid)
      const claimed = await turn
      yield
      await sql('commit')
      // Two workers that have taken each other's lanes can deadlock. The loser hands its lanes back again.
      if (!claimed) continue
      lanes = claimed.lanes
      if (wasEnding && lanes.length === 0) return
      for (const { messages } of lanes) {
        for (const message of messages) {
          await sql('begin')
          await sql('insert into effects (key, n) values ($1, $2)', message.key, message.data)
          yield
          const fenced = await sql(finishing('s', [message])).then(
            () => false,
            () => true,
          )
          await sql('commit')
          if (fenced) break
        }
      }
    }
  }

  let actors = []
  for (const act of [intake, intake, worker, worker]) {
    const connection = await connect()
    actors.push({ pid: connection.pid, steps: act(connection), stepping: false, done: false })
  }
  const isStill = async ({ pid, stepping }) =>
    !stepping || (await control('select pg_blocking_pids($1) <> $2 as blocked', pid, '{}'))[0].blocked
  for (let step = 0; actors.length > 0; step++) {
    ending = step >= STEPS
    const free = actors.filter(({ stepping }) => !stepping)
    if (free.length > 0) {
      const actor = Object.assign(random.pick(free), { stepping: true })
      actor.steps.next().then(
        ({ done }) => Object.assign(actor, { done, stepping: false }),
        (error) => Object.assign(actor, { error, stepping: false }),
      )
    }
    while (!(await Promise.all(actors.map(isStill))).every(Boolean));
    for (const { error } of actors) if (error) throw error
    actors = actors.filter(({ done }) => !done)
  }

  const [{ wrong, stored }] = await f.rows(`
    select count(*) filter (where id is null or id < earlier or runs > 1)::int as wrong, count(*)::int as stored
    from (select e.id, lag(e.id) over (partition by m.key order by position) as earlier, count(*) over (partition by position) as runs
          from tandem.inbox_messages m left join effects e on e.n = m.message_id::int
          where not exists (select from tandem.inbox_unfinished u where u.position = m.position)) finished`)
  expect(stored).toBeGreaterThan(10)
  return wrong
}

test.each(range(3))('with every rule, no message is lost, repeated or swapped (seed %i)', async (seed) => {
  expect(await countWrong(seed)).toBe(0)
})

test.each(Object.keys(RULES))('the run finds it when this rule is taken out: %s', async (rule) => {
  let wrong = 0
  for (let seed = 0; seed < 20 && wrong === 0; seed++) wrong = await countWrong(seed, rule)
  expect(wrong).toBeGreaterThan(0)
})

test.each([
  [true, []],
  [false, [1]],
])(
  'what a handler writes after its own ROLLBACK lands only if Tandem does not hang up (hangs up: %s)',
  async (hangsUp, effects) => {
    const f = await createFixture()
    if (!hangsUp) {
      const spy = vi.spyOn(PgConnection.prototype, 'hangUp').mockImplementation(() => {})
      onTestFinished(() => spy.mockRestore())
    }
    const tandem = f.tandem()
    let statements
    tandem.subscription('main').on(Ping, (message, context) => {
      statements = [context.tx.query('rollback'), recordEffect(message, context)]
      return Promise.all(statements)
    })
    await createTestKit(tandem).deliver('main', Ping, { key: 'a', n: 1 })
    await Promise.allSettled(statements)
    expect(await f.effects('a')).toEqual(effects)
  },
)
