import { expect, test } from 'vitest'
import { createFixture, latch, range, until } from '../../test/fixture.ts'
import { Began, event, step } from '../../test/saga-rig.ts'
import { backUp } from '../../test/stream-rig.ts'
import { addSaga } from './index.ts'

const SAGAS = 10
const TIMEOUT_MS = 3_600_000

test('completed sagas that a restore takes back to their first step complete again, though their time has run out', async () => {
  const [home, away] = await Promise.all([createFixture(), createFixture()])
  const backedUp = latch()
  const record = (tx, key) => tx.query('insert into effects (key) values ($1)', [key])
  const participant = away.tandem({ source: 'away', exchange: home.exchange, relay: true })
  const subscription = participant.subscription('worker')
  for (const name of ['a', 'b']) {
    subscription
      .on(event(`${name}.do`), {
        timeoutMs: 100_000,
        async handle({ type, data }, { tx, enqueue }) {
          await backedUp
          await record(tx, type)
          await enqueue(event(`${name}.done`), data)
        },
      })
      .on(event(`${name}.undo`), ({ type }, { tx }) => record(tx, type))
  }
  async function startHome() {
    const tandem = home.tandem({ relay: true })
    const steps = ['a', 'b'].map((name) => step(name, { timeoutMs: TIMEOUT_MS }))
    addSaga(tandem, 'flow', { startedBy: Began, id: (job) => job.id, steps })
    await tandem.start()
    return tandem
  }
  const reach = (condition) =>
    until(async () => (await home.count(`tandem.sagas where ${condition}`)) === SAGAS, { timeoutMs: 90_000 })

  await participant.start()
  const first = await startHome()
  await first.transaction((_tx, { enqueue }) =>
    Promise.all(range(SAGAS).map((n) => enqueue(Began, { id: `${n}` }))),
  )
  await reach(`step = 'a'`)
  await first.stop()
  const restore = await backUp(home)
  backedUp.open()
  const second = await startHome()
  await reach(`status = 'completed'`)
  await second.stop()

  await restore()
  // Two hours pass.
  await home.rows(`update tandem.sagas set started_at = started_at - interval '2 hours';
                   update tandem.held set deliver_at = deliver_at - interval '2 hours'`)
  await away.rows(`update tandem.outbox set created_at = created_at - interval '2 hours'`)
  await participant.stop()
  await startHome()
  await reach(`progress #> '{awaited,putOffMs}' is not null`)
  await away.relay({ source: 'away', exchange: home.exchange, subscriptions: [] })
  await reach('finished_at is not null')

  expect(await home.count(`tandem.sagas where status = 'completed'`)).toBe(SAGAS)
  expect(await away.rows('select key, count(*)::integer from effects group by 1 order by 1')).toEqual([
    { key: 'a.do', count: SAGAS },
    { key: 'b.do', count: SAGAS },
  ])
})
