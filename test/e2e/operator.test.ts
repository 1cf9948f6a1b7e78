import { userInfo } from 'node:os'
import { afterAll, beforeAll, expect, inject, test } from 'vitest'
import { operatorOf } from '../support/operator.ts'
import { startServices } from '../support/services.ts'
import { newUser, shopAt } from '../support/shop.ts'
import { storeInInbox } from '../support/stored-inbox.ts'
import { until } from '../support/until.ts'

let services
let shop
let tandem

beforeAll(async () => {
  const env = { RETRY_DELAY_MS: '600000' }
  services = await startServices({ databaseUrl: inject('databaseUrl'), amqpUrl: inject('amqpUrl'), env })
  shop = shopAt(services)
  tandem = operatorOf(services)
})
afterAll(() => services.stop())

const inboxRow = async (id) =>
  (await services.pointsDb.query('select * from tandem.inbox where message_id = $1', [id])).rows[0]

/** Orders of a frozen user: the first has failed once, and the others wait behind it. */
async function stuckOrders(count) {
  const user = newUser()
  await shop.setStatus(user, 'frozen')
  const ids = []
  while (ids.length < count) ids.push((await shop.place(user, 2500)).id)
  await until(async () => (await inboxRow(ids[0])).attempts === 1 && inboxRow(ids.at(-1)))
  return { user, ids }
}

test('an operator finds why an order is stuck, mends it, and is on record', async () => {
  const {
    user,
    ids: [first, second],
  } = await stuckOrders(2)
  const [status, trace, unconfirmed, dryRun] = await Promise.all([
    tandem('status', '--max-age', '1ms'),
    tandem('trace', second),
    tandem('inbox', 'discard', '--key', user),
    tandem('inbox', 'discard', '--error', 'FROZEN', '--since', '1h', '--dry-run', '--json'),
  ])
  expect(status).toMatchObject({ code: 1, stdout: expect.stringMatching(/points +inbox points +2 /) })
  expect(trace.stdout).toMatch(new RegExp(`waiting for the earlier message ${first}.*frozen`))
  expect(unconfirmed).toMatchObject({ code: 2, stderr: expect.stringContaining('discard 2 messages') })
  expect(dryRun).toMatchObject({ code: 0, json: { dryRun: true, changed: 1 } })

  expect(
    (await tandem('inbox', 'compensate', first, '--service', 'points', '--note', 'asked by support')).code,
  ).toBe(0)
  expect(await shop.after('placed', first)).toMatchObject({ status: 'cancelled', cancelReason: 'operator' })
  await until(async () => (await inboxRow(second)).attempts === 1)
  await shop.setStatus(user, 'active')
  expect((await tandem('inbox', 'replay', '--key', user, '--yes')).stdout).toContain('1 message changed')
  expect((await shop.after('placed', second)).status).toBe('completed')

  const [refused, timeline] = await Promise.all([
    tandem('inbox', 'replay', first, 'nobody', '--json'),
    tandem('trace', first),
  ])
  expect(refused).toMatchObject({
    code: 1,
    json: { changed: 0, refused: [{ reason: expect.stringContaining('compensated') }], notFound: ['nobody'] },
  })
  expect(timeline.stdout).toMatch(/compensated \(operator\)\n.*points.failed.*written to the outbox/)
  expect(timeline.stdout).toContain(`inbox compensate by ${userInfo().username}: asked by support`)
})

test('the history has one row for an action on several messages, and is searched by any of them', async () => {
  const { user, ids } = await stuckOrders(3)
  await tandem('inbox', 'discard', '--key', user, '--yes', '--note', `closing ${user}`)
  const [byNote, byMessage, earlier] = await Promise.all([
    tandem('history', '--search', user),
    tandem('history', '--search', ids[2], '--json'),
    tandem('history', '--search', user, '--until', '1h'),
  ])
  expect(byNote.stdout.trim().split('\n').slice(1)).toEqual([
    expect.stringMatching(new RegExp(`points +\\S+ +inbox.discard +3 messages +closing ${user}`)),
  ])
  expect(byMessage.json.items).toMatchObject([{ database: 'points', messages: 3 }])
  expect(earlier.stdout).toBe('No actions match.\n')

  await shop.setStatus(user, 'active')
  await tandem('inbox', 'replay', ...ids, '--yes')
  await shop.after('placed', ids[2])
})

test('a list pages through both databases, and one that is down does not hide the other', async () => {
  await shop.settle(newUser(), 100)
  await shop.settle(newUser(), 100)
  const down = Object.assign(new URL(services.pointsDatabaseUrl), { pathname: '/no_such_database' }).href
  const [all, page, partial] = await Promise.all([
    tandem('outbox', 'list', '--json'),
    tandem('outbox', 'list', '--limit', '3', '--json'),
    tandem('status', '--database-url', services.ordersDatabaseUrl, '--database-url', down, '--json'),
  ])
  const rest = await tandem('outbox', 'list', '--cursor', page.json.nextCursor, '--json')
  const idsOf = ({ json }) => json.items.map((item) => item.messageId)
  expect([...idsOf(page), ...idsOf(rest)]).toEqual(idsOf(all))
  expect(rest.json.nextCursor).toBeNull()
  expect(partial).toMatchObject({
    code: 1,
    json: { databases: [{}], unreachable: [{ database: 'no_such_database' }] },
  })
})

test("other people's text reaches the terminal without control characters", async () => {
  const text = 'a\u001b[2J\u009b\u202e\r%s'
  await services.pointsDb.query(
    storeInInbox(
      'subscription, source, message_id, type, key, ordered, data, size_bytes, status, last_error, finished_at',
      `values ('points', $1, 'odd', $1, $1, false, to_jsonb($1::text), 1, 'discarded', $1, now())`,
    ),
    [text],
  )
  const results = await Promise.all([
    tandem('inbox', 'show', 'odd', '--json'),
    tandem('inbox', 'show', 'odd'),
    tandem('inbox', 'list', '--status', 'discarded'),
    tandem('trace', 'odd'),
  ])
  for (const { stdout } of results) {
    expect(stdout).toContain('a\\u001b[2J\\u009b\\u202e')
    expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u)
  }
  expect(results[0].json.items).toMatchObject([{ data: text, lastError: text }])
})

test('wrong usage exits with 2, and an unknown id with 1', async () => {
  const results = await Promise.all([
    tandem('inbox', 'list', '--status', 'published'),
    tandem('outbox', 'discard', '--yes'),
    tandem('inbox', 'pause'),
    tandem('held', 'show', 'nobody'),
    tandem('trace', 'nobody'),
  ])
  expect(results.map(({ code }) => code)).toEqual([2, 2, 2, 1, 1])
})

test('reconcile finds nothing under live traffic', async () => {
  let running = true
  async function customer() {
    const user = newUser()
    const ids = []
    for (let round = 0; running && round < 500; round++) {
      const kinds = [{}, { redeemPoints: 900 }, { payment: 'pending' }, {}]
      const { id } = await shop.place(user, 1000, kinds[round % 4])
      if (round % 4 === 2) await shop.move(id, round % 8 === 2 ? 'pay' : 'cancel')
      if (round % 3 === 0) await shop.move(id, 'refund')
      ids.push(id)
    }
    return ids
  }
  const customers = Promise.all([customer(), customer(), customer()])
  const results = [await tandem('reconcile', '--json'), await tandem('reconcile', '--json')]
  running = false
  expect((await customers).flat().length).toBeGreaterThan(3)
  for (const { code, json } of results)
    expect({ code, json }).toEqual({ code: 0, json: { consistent: true, findings: [] } })
})

test('reconcile finds rows altered by hand, and an order stranded by a discard', async () => {
  const altered = await shop.settle(newUser(), 2500)
  const deleted = await shop.settle(newUser(), 2500)
  const {
    user,
    ids: [stranded],
  } = await stuckOrders(1)
  await tandem('inbox', 'discard', stranded)
  await services.pointsDb.query('update ledger set points = 26 where order_id = $1', [altered.id])
  await services.ordersDb.query('delete from orders where id = $1', [deleted.id])

  const [both, alone] = await Promise.all([
    tandem('reconcile', '--repair', '--json'),
    tandem('reconcile', '--database-url', services.pointsDatabaseUrl, '--json'),
  ])
  expect(both).toMatchObject({ code: 1, json: { consistent: false } })
  expect(both.json.findings).toMatchObject([
    { kind: 'ledger_mismatch', orderId: altered.id },
    { kind: 'stranded_order', orderId: stranded, messageId: stranded },
    { kind: 'orphan_entry', orderId: deleted.id },
    { kind: 'balance_mismatch', userId: altered.userId },
  ])
  expect(alone.json).toMatchObject({
    findings: [{ kind: 'balance_mismatch' }],
    notChecked: [
      expect.stringContaining('subscription orders'),
      expect.stringMatching(/^messages from orders .* not given$/),
      expect.stringContaining('orders against the ledger'),
    ],
  })

  await shop.setStatus(user, 'active')
  await tandem(...both.json.findings[1].cure.split('tandem ')[1].split(' '))
  expect((await shop.after('placed', stranded)).status).toBe('completed')
})
