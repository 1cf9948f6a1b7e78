import { existsSync, statSync } from 'node:fs'
import { createServer } from 'node:net'
import { isPortFree } from '@tandem/servers'
import pg from 'pg'
import { expect, inject, onTestFinished, test } from 'vitest'
import { createDatabase } from '../support/database.ts'
import { completeAnOrder, createStackHome, PATIENTLY, stillRunning } from '../support/up-process.ts'

test('up restarts what dies, outlives its own crash, keeps the data and leaves nothing behind', async () => {
  const { port, stackFile, readStack, launch, up } = await createStackHome()
  const first = await up()
  const stack = readStack()
  expect(statSync(stackFile).mode & 0o777).toBe(0o600)
  await completeAnOrder(stack, 'ada')

  const trespasser = new pg.Client(stack.ordersDatabaseUrl.replace(/orders$/, 'points'))
  await expect(trespasser.connect()).rejects.toThrow('permission denied for database "points"')

  const second = await launch({ TANDEM_PORT: `${port + 100}` })
  expect(await second.exited).toBe('status 1')
  await expect.poll(second.output).toContain(`is already running in`)

  for (const name of ['points', 'postgres', 'rabbitmq']) process.kill(stack.pids[name], 'SIGKILL')
  for (const name of ['points', 'postgres', 'rabbitmq']) {
    await expect.poll(() => readStack().pids[name], PATIENTLY).not.toBe(stack.pids[name])
  }
  const orphans = Object.values(readStack().pids)
  expect(stillRunning(orphans)).toHaveLength(8)

  await first.kill()
  const third = await up()
  expect(stillRunning(orphans)).toEqual([])
  await completeAnOrder(stack, 'ada')
  expect(await (await fetch(`${stack.points}/users/ada`)).json()).toMatchObject({ balance: 50 })

  const pids = Object.values(readStack().pids)
  third.process.kill('SIGINT')
  expect(await third.exited).toBe('status 0')
  expect(stillRunning(pids)).toEqual([])
  expect(existsSync(stackFile)).toBe(false)
  for (let offset = 0; offset < 20; offset++) expect(await isPortFree(port + offset)).toBe(true)
}, 240_000)

test('up names a taken port', async () => {
  const { port, launch } = await createStackHome()
  const occupant = createServer().listen(port + 1, '127.0.0.1')
  onTestFinished(() => void occupant.close())

  const up = await launch()

  expect(await up.exited).toBe('status 1')
  await expect.poll(up.output).toContain(`error: Port ${port + 1}, needed for points, is already in use.`)
})

test.for([
  [{ TANDEM_PORT: '30x' }, 'TANDEM_PORT must be a whole number from 1 to 65516'],
  [
    { ORDERS_DATABASE_URL: 'postgres://127.0.0.1:1/orders' },
    'Set both ORDERS_DATABASE_URL and POINTS_DATABASE_URL',
  ],
])('up refuses %j', async ([env, message]) => {
  const up = await (await createStackHome()).launch(env)

  expect(await up.exited).toBe('status 1')
  await expect.poll(up.output).toContain(message)
})

test("a service's bad setting stops up, in the service's words", async () => {
  const { launch, stackFile } = await createStackHome()
  const [orders, points] = await Promise.all([createDatabase(), createDatabase()])
  onTestFinished(async () => void (await Promise.all([orders.drop(), points.drop()])))

  const up = await launch({
    ORDERS_DATABASE_URL: orders.url,
    POINTS_DATABASE_URL: points.url,
    AMQP_URL: inject('amqpUrl'),
    AMQP_EXCHANGE: 'bad-setting',
    CURRENCY: 'dollars',
  })

  expect(await up.exited).toBe('status 1')
  await expect.poll(up.output).toContain('error: orders did not start: CURRENCY must be')
  expect(existsSync(stackFile)).toBe(false)
})
