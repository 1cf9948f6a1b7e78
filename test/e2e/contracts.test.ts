import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, inject, test } from 'vitest'
import { CHECKOUT } from '../support/checkout.ts'
import { operatorOf } from '../support/operator.ts'
import { startServices } from '../support/services.ts'
import { newUser, shopAt } from '../support/shop.ts'
import { until } from '../support/until.ts'

const EVENTS = join(CHECKOUT, 'packages/shop/dist/events/events.js')
const RECORDED = join(CHECKOUT, 'docs/schemas/events.json')
const withoutDatabases = operatorOf({})

let services
let tandem
let folder

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'tandem-contracts-'))
  services = await startServices({ databaseUrl: inject('databaseUrl'), amqpUrl: inject('amqpUrl') })
  tandem = operatorOf(services)
  const shop = shopAt(services)
  // A refunded order and a cancelled one send all five types between them.
  const count = async (db) => (await db.query('select from tandem.events_sent')).rowCount
  await shop.move((await shop.settle(newUser(), 500)).id, 'refund')
  await shop.settle(newUser(), 500, { redeemPoints: 100 })
  await until(async () => (await count(services.ordersDb)) + (await count(services.pointsDb)) === 5)
  const routed = `select from tandem.subscribers where routes @> '[{"type": "order.placed"}]'`
  await until(async () => (await services.ordersDb.query(routed)).rowCount)
})
afterAll(() => Promise.all([services?.stop(), rm(folder, { recursive: true })]))

/** The shop's events as built, after an edit, as a module outside the checkout. */
async function release(name, edit) {
  const built = (await readFile(EVENTS, 'utf8'))
    .replace("'@tandem/outbox'", JSON.stringify(join(CHECKOUT, 'packages/outbox/dist/index.js')))
    .replace(
      "'typebox'",
      JSON.stringify(join(CHECKOUT, 'packages/shop/node_modules/typebox/build/index.mjs')),
    )
  await writeFile(join(folder, name), edit(built))
  return join(folder, name)
}

test("the shop's published documents are what tandem events prints", async () => {
  const [table, json, asyncApi] = await Promise.all([
    tandem('events'),
    tandem('events', '--json'),
    tandem('events', '--asyncapi'),
  ])
  expect(table.stdout).toMatch(/order\.cancelled +orders v1 +-\norder\.placed +orders v1 +points v1\n/)
  const published = ({ stdout }) =>
    stdout.replaceAll(services.exchange, 'tandem').replace(/"sentAt": ".*"/g, '"sentAt": null')
  await expect(published(json)).toMatchFileSnapshot(RECORDED)
  await expect(published(asyncApi)).toMatchFileSnapshot(join(CHECKOUT, 'docs/schemas/asyncapi.json'))
})

test('tandem check passes the shop, and fails it for a renamed field, with its databases or without', async () => {
  const rename = (text) => text.replace('redeemPoints: Points', 'pointsToRedeem: Points')
  // The timer stands for a pool that a module opens, which must not keep the command alive.
  const renamed = await release('renamed.mjs', (text) => `${rename(text)}\nsetInterval(() => {}, 1000)`)
  const [same, live, fromFile] = await Promise.all([
    tandem('check', EVENTS),
    tandem('check', renamed),
    withoutDatabases('check', renamed, '--against', RECORDED),
  ])
  expect(same).toMatchObject({ code: 0, stdout: expect.stringContaining('No known subscriber breaks') })
  expect(live).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/breaks +order\.placed +to points +data\.redeemPoints is gone/),
  })
  expect(fromFile).toEqual(live)
})

test('tandem check has a status for what it cannot judge, and refuses a file or a module of another kind', async () => {
  const [unjudged, wrongFile, noEvents] = await Promise.all([
    tandem(
      'check',
      EVENTS,
      '--database',
      `orders=${services.ordersDatabaseUrl}`,
      '--source',
      'orders',
      '--json',
    ),
    withoutDatabases('check', EVENTS, '--against', join(CHECKOUT, 'docs/schemas/asyncapi.json')),
    withoutDatabases('check', await release('empty.mjs', () => 'export const n = 1'), '--against', RECORDED),
  ])
  expect(unjudged.code).toBe(3)
  expect(unjudged.json.verdicts).toContainEqual(
    expect.objectContaining({ verdict: 'cannot_judge', type: 'order.placed', subscriber: 'points' }),
  )
  expect(wrongFile).toMatchObject({ code: 2, stderr: expect.stringContaining('tandem events --json') })
  expect(noEvents).toMatchObject({ code: 2, stderr: expect.stringContaining('exports nothing') })
})
