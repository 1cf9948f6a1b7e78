import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { assertClean } from '../support/checker.ts'
import { MOUNT } from '../support/extra-programs.ts'
import { ownPostgres, ownRabbitmq } from '../support/own-servers.ts'
import { call, newUser } from '../support/shop.ts'
import { forTest, shopForTest } from '../support/shop-suite.ts'
import { until } from '../support/until.ts'

const patiently = { timeoutMs: 120_000, everyMs: 100 }

/** A file system of the test's own, in memory. */
async function smallDisk(skip) {
  skip(!MOUNT.path, MOUNT.howToGet)
  const path = await mkdtemp(join(tmpdir(), 'tandem-disk-'))
  onTestFinished(() => rm(path, { recursive: true }))
  skip(spawnSync(MOUNT.path, ['-t', 'tmpfs', '-o', 'size=256m', 'tandem', path]).status !== 0, MOUNT.howToGet)
  onTestFinished(() => void execFileSync('umount', ['--lazy', path]))
  const ballast = join(path, 'ballast')
  return {
    path,
    fill: () => expect(writeFile(ballast, Buffer.alloc(2 ** 28))).rejects.toThrow('ENOSPC'),
    free: () => rm(ballast),
  }
}

/** A server that could not write its log stops, and may still be doing so when there is space again. */
async function keptRunning(server, work) {
  const done = work.then(() => true)
  while (!(await Promise.race([done, server.exited.then(() => false)]))) await server.start()
}

test('while the disk of PostgreSQL is full, no message is given up; afterwards all goes on', async ({
  skip,
}) => {
  const disk = await smallDisk(skip)
  const postgres = await forTest(ownPostgres({ within: disk.path }))
  const shop = await shopForTest({ databaseUrl: postgres.url })
  // A server that cannot write may also refuse new connections, or stop.
  const metFullDisk = (role) =>
    /No space left on device|Cannot reach the database/.test(shop.first(role).log())
  await shop.pointsDb.query('update tandem.subscriptions set paused = true')
  await shop.underTraffic(async () => {
    // The backlog is let go once the disk is full, so that handlers too have something to write.
    await until(() => shop.customers.orders.length >= 300, patiently)
    const operator = (await shop.pointsDb.connect()).on('error', () => {})
    try {
      await operator.query('begin; update tandem.subscriptions set paused = false')
      await disk.fill()
      await operator.query('commit')
      await until(() => metFullDisk('orders') && metFullDisk('points'), { timeoutMs: 90_000 })
    } finally {
      operator.release(true)
      await disk.free()
    }
    await keptRunning(postgres, shop.roundTrip(120_000))
  })
  assertClean(await shop.finish())
})

test('while the disk of RabbitMQ is full, orders are accepted; afterwards all drains', async ({ skip }) => {
  const disk = await smallDisk(skip)
  const rabbitmq = await forTest(ownRabbitmq({ within: disk.path }))
  const shop = await shopForTest({ amqpUrl: rabbitmq.url })
  await rabbitmq.saveQueueNames()
  await shop.underTraffic(async () => {
    await disk.fill()
    await until(
      async () => (await call('GET', `${shop.first('orders-relay').url}/readyz`)).status === 503,
      patiently,
    )
    expect((await shop.customers.place(newUser())).tries).toBe(1)
    await disk.free()
    await keptRunning(rabbitmq, shop.roundTrip(120_000))
  })
  assertClean(await shop.finish())
})
