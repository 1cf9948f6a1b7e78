import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createFixture, Ping, Pong, recordEffect } from '../../test/fixture.ts'
import { pgSql } from '../database/sql.ts'
import { fixed, Rejection, Unavailable } from '../index.ts'
import { createTestKit } from '../testing/index.ts'
import { hasten } from './operator.ts'

const RETRIES = 2

/** What must become of a message whose runs end as scripted. Runs beyond the script succeed. */
function model({ script, compensationWorks }) {
  const counted = [...script.filter((step) => step !== 'outage'), 'ok']
  const last = counted.findIndex((step, at) => step !== 'throw' || at === RETRIES)
  const lastResort = compensationWorks ? 'compensated' : 'parked'
  return { status: counted[last] === 'ok' ? 'done' : lastResort, attempts: last + 1 }
}

test('any mix of outcomes and repeats ends as the model says, in order within each key', async () => {
  const f = await createFixture()
  const tandem = f.tandem()
  const scripts = new Map()
  const errors = { throw: new Error('boom'), reject: new Rejection('no'), outage: new Unavailable('down') }
  tandem.subscription('main', { fuse: false }).on(Ping, {
    retry: fixed({ retries: RETRIES, delayMs: 60_000 }),
    async handle(message, context) {
      await recordEffect(message, context)
      const step = scripts.get(message.id).shift()
      if (step) throw errors[step]
    },
    async compensate({ data }, { enqueue }) {
      await enqueue(Pong, data)
      if (!data.compensationWorks) throw new Error('bug')
    },
  })
  const kit = createTestKit(tandem)
  const plan = fc.record({
    key: fc.constantFrom('a', 'b', 'c'),
    script: fc.array(fc.constantFrom('throw', 'throw', 'outage', 'reject'), { maxLength: 4 }),
    compensationWorks: fc.constantFrom(true, true, true, false),
    repeated: fc.boolean(),
  })

  const property = fc.asyncProperty(fc.array(plan, { minLength: 1, maxLength: 8 }), async (plans) => {
    await f.rows('delete from tandem.inbox; delete from tandem.outbox; delete from effects')
    const deliver = ({ key, compensationWorks }, n) =>
      kit
        .deliver('main', Ping, { key, n, compensationWorks }, { id: `${n}` })
        .catch((error) => expect(error.message).toContain('It waits behind'))
    for (const [n, message] of plans.entries()) {
      scripts.set(`${n}`, [...message.script])
      await deliver(message, n)
    }
    while (await f.count('tandem.inbox where next_attempt_at is not null')) {
      await hasten(pgSql(f.pool), 'main')
      await deliver(plans[0], 0)
    }
    for (const [n, message] of plans.entries()) if (message.repeated) await deliver(message, n)

    const stuck = new Set()
    const expected = plans.map((message) => {
      const end = stuck.has(message.key) ? { status: 'pending', attempts: 0 } : model(message)
      if (end.status === 'parked') stuck.add(message.key)
      return end
    })
    expect(await f.rows('select status, attempts from tandem.inbox order by position')).toEqual(expected)
    const replies = await kit.enqueued(Pong)
    for (const key of ['a', 'b', 'c']) {
      const having = (status) =>
        plans.flatMap((message, n) => (message.key === key && expected[n].status === status ? n : []))
      expect(await f.effects(key)).toEqual(having('done'))
      expect(replies.filter((reply) => reply.key === key).map((reply) => reply.n)).toEqual(
        having('compensated'),
      )
    }
  })
  await fc.assert(property, { seed: 7, numRuns: 15 })
})
