import { createAdmin } from '@tandem/outbox/admin'
import { expect, inject, onTestFinished, test } from 'vitest'
import { operatorOf } from '../support/operator.ts'
import { tablesWith } from '../support/search-tables.ts'
import { startServices } from '../support/services.ts'
import { shopAt } from '../support/shop.ts'
import { until } from '../support/until.ts'

const EMAIL = 'ann@example.com'

test("after tandem erase, no table of the shop's databases has the user's data", async () => {
  const env = { RETRY_MAX: '0' }
  const services = await startServices({
    databaseUrl: inject('databaseUrl'),
    amqpUrl: inject('amqpUrl'),
    env,
  })
  onTestFinished(() => services.stop(), 60_000)
  const { ordersDb, pointsDb } = services
  const shop = shopAt(services)
  const tandem = operatorOf(services)
  const search = (text) => Promise.all([ordersDb, pointsDb].map((db) => tablesWith(db, text)))
  const reaches = (id, status) =>
    until(async () => {
      const found = await pointsDb.query('select status from tandem.inbox where message_id = $1', [id])
      return found.rows[0]?.status === status
    })
  // The shop's own orders carry no address, so these come from SQL, as another producer's would.
  const order = (orderId, more) => ({
    orderId,
    userId: 'ann',
    currency: 'EUR',
    amountDue: 1,
    redeemPoints: 0,
    email: EMAIL,
    ...more,
  })
  const send = (id, more) =>
    ordersDb.query(`select tandem.enqueue('order.placed', 'ann', $1, $2, headers => $3)`, [
      order(id, more),
      id,
      { customer: EMAIL, tandemsensitive: 'email,amountDue' },
    ])

  await shop.settle('bob', 1000)
  await shop.settle('ann', 987_654_321)
  await send('rejected', { redeemPoints: 10 ** 12 })
  await send('invalid', { amountDue: EMAIL })
  await reaches('rejected', 'compensated')
  await reaches('invalid', 'parked')
  expect(await tandem('erase', '--key', 'ann', '--yes')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/points +inbox +invalid +order.placed +parked in points/),
  })

  expect((await tandem('inbox', 'show', 'invalid')).stdout).toMatch(
    /^(?!.*ann@example).*"email": "\[hidden]"/s,
  )
  expect((await tandem('inbox', 'show', 'invalid', '--reveal', '--json')).json.items).toMatchObject([
    { data: { email: EMAIL }, actions: [{ action: 'inbox.reveal' }] },
  ])

  const admin = createAdmin({ name: 'points', pool: pointsDb })
  await admin.edit({ messageId: 'invalid' }, JSON.stringify(order('invalid')), { actor: 'on-call' })
  await reaches('invalid', 'done')
  await until(async () => {
    const replies = await ordersDb.query(`select from tandem.inbox where key = 'ann' and status = 'done'`)
    return replies.rowCount === 3 && (await tandem('erase', '--key', 'ann', '--dry-run')).code === 0
  })
  expect(await tandem('erase', '--key', 'ann')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--yes'),
  })
  const findingsBefore = (await tandem('reconcile', '--json')).json.findings
  expect(findingsBefore).toBeInstanceOf(Array)
  expect(await search(EMAIL)).toEqual([['outbox'], ['actions', 'inbox_messages']])
  expect(await search('987654321')).toEqual([['outbox', 'public.orders'], ['inbox_messages']])

  expect(await tandem('erase', '--key', 'ann', '--yes', '--json')).toMatchObject({
    code: 0,
    json: {
      dryRun: false,
      databases: [
        { outbox: 3, inbox: 3 },
        { outbox: 3, inbox: 3 },
      ],
      unreachable: [],
    },
  })
  expect(await search(EMAIL)).toEqual([[], []])
  // The order itself is the application's to delete.
  expect(await search('987654321')).toEqual([['public.orders'], []])
  for (const db of [ordersDb, pointsDb]) {
    const left = await db.query(
      `select key from tandem.outbox where data <> 'null' union select key from tandem.inbox where data is not null`,
    )
    expect(left.rows).toEqual([{ key: 'bob' }])
  }
  expect((await tandem('reconcile', '--json')).json.findings).toEqual(findingsBefore)
  expect((await shop.settle('ann', 1000)).status).toBe('completed')
})
