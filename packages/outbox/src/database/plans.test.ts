import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { ANALYZE } from '../../../../test/support/database.ts'
import { createFixture } from '../../test/fixture.ts'
import { LaneQueues } from '../inbox/queues.ts'
import { finishing, takeTurn } from '../inbox/store.ts'

// Rows read stand in for time: a plan that scans the table or a whole index reads tens of thousands.
test.each([false, true])(
  'hot statements read little of a large table (analyzed when full: %s)',
  async (analyzed) => {
    const f = await createFixture({ statementTimeoutMs: 60_000 })
    const client = await f.pool.connect()
    const run = async (text, ...values) => (await client.query(text, values)).rows
    const arrivals = (
      from,
      to,
    ) => `(select jsonb_agg(jsonb_build_object('source', 's', 'message_id', n, 'type', 't',
    'key', 'k' || n % 500, 'data', 1, 'size_bytes', 1)) from generate_series(${from}, ${to}) n)`
    const asker = { sql: run, subscription: 's', workerId: randomUUID() }
    const queues = new LaneQueues({ t: 1 }).next()
    let claims = 0
    async function cycle(first) {
      await run(`select tandem.append_outbox(${arrivals(first, first + 99)})`)
      const read = await run(`select position from tandem.read_outbox(0, 0, 100, 1000000, '{}')`)
      await run(
        `select tandem.mark_numbered(0, head, $1, array_fill('t'::text, '{100}'), '{}', '{}'), tandem.wake_outbox(100)
         from tandem.stream`,
        read.map((row) => row.position),
      )
      await run(`select tandem.append_inbox('s', true, ${arrivals(first, first + 99)})`)
      const turn = (lanes, handedBack) =>
        takeTurn(asker, {
          lanes,
          messages: 100,
          depth: 1,
          claim: ++claims,
          openClaims: [],
          handedBack,
          successes: null,
          queues,
        })
      const { lanes: claimed } = await turn(100, [])
      await run(
        finishing(
          's',
          claimed.flatMap(({ messages }) => messages),
        ),
      )
      await turn(0, claimed)
      return [read.length, claimed.length]
    }
    const rowsRead = async () => {
      const [{ sum }] = await run(
        `select sum(pg_stat_get_xact_tuples_returned(oid)) from pg_class where relnamespace = 'tandem'::regnamespace`,
      )
      return Number(sum)
    }

    // The plans are cached while the tables are all but empty, and the statistics say so.
    await run(
      ['outbox', 'inbox_messages', 'inbox_lanes', 'inbox_outcomes']
        .map((table) => `alter table tandem.${table} set (autovacuum_enabled = off);`)
        .join('')
        .concat(ANALYZE),
    )
    await cycle(1)
    await run(`select count(*) from tandem.append_outbox(${arrivals(101, 20_000)})`)
    await run(`select tandem.append_inbox('s', true, ${arrivals(101, 20_000)})`)
    if (analyzed) await run(ANALYZE)

    await run('begin')
    const before = await rowsRead()
    const sizes = await cycle(20_001)
    const read = (await rowsRead()) - before
    await run('rollback')
    client.release()
    expect(sizes).toEqual([100, 100])
    expect(read).toBeGreaterThan(200)
    expect(read).toBeLessThan(3000)
  },
)
