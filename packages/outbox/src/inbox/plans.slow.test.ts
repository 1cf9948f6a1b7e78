// Entries read stand in for time, as in database/plans.test.ts.

import { randomUUID } from 'node:crypto'
import pg from 'pg'
import { expect, onTestFinished, test } from 'vitest'
import { ANALYZE } from '../../../../test/support/database.ts'
import { createFixture, Ping, range, until } from '../../test/fixture.ts'
import { pgSql } from '../database/sql.ts'
import { fromPg } from '../index.ts'
import { POLL_MS } from './inbox.ts'
import { LaneQueues } from './queues.ts'
import { takeTurn } from './store.ts'

const MANY = 50_000
const KNOWN = '{"t": 1}'

test.each([false, true])(
  'a great many waiting and unknown messages cost each step little (analyzed when full: %s)',
  async (analyzed) => {
    const f = await createFixture({ statementTimeoutMs: 120_000 })
    const client = await f.pool.connect()
    onTestFinished(() => client.release(true))
    const run = pgSql(client)
    const worker = randomUUID()
    let claims = 0
    const arrive = (type, count) =>
      run(
        `select tandem.append_inbox('s', true, jsonb_agg(jsonb_build_object('source', 's', 'message_id', id,
           'type', $1::text, 'key', id, 'data', 1, 'size_bytes', 1)))
         from (select gen_random_uuid() as id from generate_series(1, $2)) ids`,
        type,
        count,
      )
    const turn = (lanes, handedBack) =>
      takeTurn(
        { sql: run, subscription: 's', workerId: worker },
        {
          lanes,
          messages: 1,
          depth: 1,
          claim: ++claims,
          openClaims: [],
          handedBack,
          successes: KNOWN,
          queues: new LaneQueues({ t: 1 }).next(),
        },
      )
    async function failOne() {
      const { lanes } = await turn(1, [])
      const [{ position, instance, past }] = lanes[0].messages
      const failure = { position, instance, revision: past.revision, undeclared: true, beganMsAgo: 0 }
      await run(`select from tandem.witness_failures('s', $1, $2, '{}')`, worker, JSON.stringify([failure]))
      const verdict = {
        position,
        type: 't',
        attempt: 1,
        error: 'e',
        cause: 'c',
        next: 'wait',
        kind: 'fuse',
        attempts: 0,
        runs: 1,
      }
      await run(`select tandem.record_verdicts('s', $1, $2)`, worker, JSON.stringify([verdict]))
      await turn(0, lanes)
    }
    const tendFuses = () => run(`select tandem.tend_fuses('s', $1, $2, true)`, KNOWN, worker)
    const tendUnknown = (known) => run(`select from tandem.tend_unknown('s', $1, 3600000)`, known)
    const steps = {
      'a poll': [300, () => run(`select tandem.has_work('s', $1)`, worker)],
      'a start': [300, () => run(`select tandem.retry_parked('s', $1)`, worker)],
      'a failure': [300, () => arrive('t', 1).then(failOne)],
      'a probe': [300, () => tendFuses().then(failOne)],
      'nothing unknown': [300, () => tendUnknown(KNOWN)],
      'setting aside': [300, () => arrive('u', 10).then(() => tendUnknown(KNOWN))],
      'bringing back': [20_000, () => tendUnknown('{"t": 1, "u": 1}')],
      'letting go': [
        20_000,
        () => run('update tandem.fuses set closed_at = clock_timestamp(), releasing = true').then(tendFuses),
      ],
    }
    async function entriesRead(step) {
      const sum = `select sum(pg_stat_get_xact_tuples_returned(oid))::int from pg_class where relnamespace = 'tandem'::regnamespace`
      await run('begin')
      const [before] = await run(sum)
      await step()
      const [after] = await run(sum)
      await run('rollback')
      return after.sum - before.sum
    }

    // The plans are cached while the tables are all but empty, and the statistics say so.
    for (const table of ['messages', 'lanes', 'outcomes', 'troubles'])
      await run(`alter table tandem.inbox_${table} set (autovacuum_enabled = off)`)
    await run(ANALYZE)
    await arrive('t', 1).then(failOne)
    for (let round = 0; round < 6; round++)
      for (const [, step] of Object.values(steps)) await entriesRead(step)
    await run(`
      with stored as (
        insert into tandem.inbox_messages (subscription, source, message_id, type, key, ordered, data, size_bytes)
        select 's', 's', type || n, type, type || n, true, '1', 1 from generate_series(1, ${MANY}) n, unnest('{t,u}'::text[]) type
        returning *
      ), waiting as (
        insert into tandem.inbox_troubles (position, fuse_id, waiting, failed_at, retry_at)
        select position, (select id from tandem.fuses), true, now(), 'infinity' from stored where type = 't'
      )
      insert into tandem.inbox_lanes (subscription, name, key, head, next, type, version, size_bytes, unknown_since, due_at)
      select 's', 'key ' || key, key, position, position, type, 1, 1, case type when 'u' then now() end,
             case type when 'u' then now() + interval '1 hour' end from stored`)
    if (analyzed) await run(ANALYZE)

    const costly = []
    for (const [name, [limit, step]] of Object.entries(steps)) {
      const read = await entriesRead(step)
      if (read > limit) costly.push([name, read])
    }
    expect(costly).toEqual([])
  },
)

test('while a backup holds a snapshot, only the polls read the entries of earlier messages, and the claims do not', async () => {
  const f = await createFixture()
  const backup = await f.plainPool().connect()
  onTestFinished(() => backup.release(true))
  await backup.query('begin isolation level repeatable read; select')
  const COUNT = 4000
  const entries = `select sum(idx_tup_read)::int from pg_stat_user_indexes where schemaname = 'tandem' and relname ~ '^inbox'`

  /** A connection reports what it has read when it closes. */
  async function drain(round) {
    const pool = new pg.Pool({ connectionString: f.url, application_name: 'draining' })
    const tandem = f.tandem({ db: fromPg(pool) })
    tandem.subscription('main').on(Ping, { handle() {} })
    const [before] = await f.rows(entries)
    await f.receive(range(COUNT).map((n) => ({ key: `k${n % 1000}`, n: round * COUNT + n + 1e6 })))
    const beganAtMs = performance.now()
    await tandem.start()
    await until(async () => (await f.count('tandem.inbox_outcomes')) === (round + 1) * COUNT, {
      everyMs: 100,
      timeoutMs: 120_000,
    })
    await tandem.stop()
    const polls = Math.ceil((performance.now() - beganAtMs) / POLL_MS)
    await pool.end()
    await until(
      async () =>
        (await f.count(
          `pg_stat_activity where datname = current_database() and application_name = 'draining'`,
        )) === 0,
    )
    const [after] = await f.rows(entries)
    return { perMessage: (after.sum - before.sum) / COUNT, polls }
  }
  for (const round of range(4)) {
    const { perMessage, polls } = await drain(round)
    // A poll reads the queue from its front up to three times, and a busy machine gets through more polls.
    const entriesPerMessage = 2 * (round + 1)
    expect(perMessage).toBeGreaterThan(1)
    expect(perMessage).toBeLessThan(50 + polls * 3 * entriesPerMessage)
  }
})
