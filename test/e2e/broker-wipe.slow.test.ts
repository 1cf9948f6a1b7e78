import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { findFreePorts, RABBITMQ_PORTS, startRabbitmq } from '@tandem/servers'
import { expect, inject, onTestFinished, test } from 'vitest'
import { operatorOf } from '../support/operator.ts'
import { startServices } from '../support/services.ts'
import { newUser, shopAt } from '../support/shop.ts'
import { until } from '../support/until.ts'

test('reconcile finds what a wiped broker lost, and --repair restores it', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'tandem-wipe-'))
  onTestFinished(() => rm(folder, { recursive: true, force: true }))
  const broker = await startRabbitmq({ folder, port: await findFreePorts(RABBITMQ_PORTS) })
  onTestFinished(() => broker.stop())
  const services = await startServices({ databaseUrl: inject('databaseUrl'), amqpUrl: broker.url })
  onTestFinished(() => services.stop())
  const shop = shopAt(services)
  const tandem = operatorOf(services)
  const count = async (rows) =>
    Number((await services.ordersDb.query(`select count(*) from ${rows}`)).rows[0].count)

  await services.first('points').stop()
  const users = Array.from({ length: 10 }, newUser)
  const lost = await Promise.all([...users, ...users, ...users].map((user) => shop.place(user, 1000)))
  await until(async () => (await count(`tandem.outbox where status = 'published'`)) === lost.length)
  await broker.stop()
  await rm(join(folder, 'data'), { recursive: true })
  await broker.start()
  await services.first('points').restart()
  await services.first('points').ready()
  const later = await shop.settle(users[0], 1000)

  const found = await tandem('reconcile', '--json')
  const ofKind = (wanted) => found.json.findings.filter(({ kind }) => kind === wanted)
  expect(found).toMatchObject({ code: 1, json: { consistent: false } })
  expect(
    ofKind('lost_message')
      .map(({ messageId }) => messageId)
      .sort(),
  ).toEqual(lost.map(({ id }) => id).sort())
  expect(ofKind('overtaken_message')).toMatchObject(Array(3).fill({ key: users[0], overtakenBy: later.id }))
  expect(found.json.findings).toHaveLength(lost.length + 3)

  await tandem('reconcile', '--repair')
  await until(async () => (await count(`orders where status = 'completed'`)) === lost.length + 1)
  expect((await tandem('reconcile', '--json')).json).toEqual({ consistent: true, findings: [] })
  expect((await shop.user(users[0])).body.balance).toBe(40)
})
