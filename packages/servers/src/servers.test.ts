import { appendFileSync, readFileSync } from 'node:fs'
import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { findFreePorts, startPostgres, startRabbitmq } from './index.ts'

let home
beforeEach(async () => {
  home = await mkdtemp(join(tmpdir(), 'tandem servers '))
  return () => rm(home, { recursive: true, force: true })
})
afterEach(() => vi.unstubAllEnvs())

async function query(url, sql) {
  const client = new pg.Client(url)
  await client.connect()
  return client.query(sql).finally(() => client.end())
}

test('PostgreSQL runs under an owner-only folder, wants its password, and keeps its data through a crash', async () => {
  const settings = { timezone: 'Asia/Shanghai' }
  const server = await startPostgres({
    folder: join(home, 'postgres'),
    port: await findFreePorts(),
    settings,
  })
  try {
    await query(server.url, 'create table kept as select 42 as answer')
    await server.kill()
    await server.start()

    const { rows } = await query(
      server.url,
      `select answer, current_setting('timezone') as zone, current_setting('fsync') as fsync from kept`,
    )
    expect(rows).toEqual([{ answer: 42, zone: 'Asia/Shanghai', fsync: 'on' }])
    await expect(query(server.url.replace(/:\w+@/, ':wrong@'), 'select 1')).rejects.toThrow('password')
  } finally {
    await server.stop()
  }
})

test('after a crash, PostgreSQL waits for an old backend to go, whatever the others write to the log', async () => {
  const server = await startPostgres({ folder: home, port: await findFreePorts() })
  const log = join(home, 'server.log')
  const client = new pg.Client(server.url).on('error', () => {})
  await client.connect()
  process.kill(client.processID, 'SIGSTOP')
  await server.kill()

  const lastWords = setInterval(() => appendFileSync(log, '[1] FATAL:  terminating connection\n'), 1)
  const refusals = () => readFileSync(log, 'utf8').split('pre-existing shared memory').length - 1
  const letGo = vi
    .waitUntil(() => refusals() >= 2, 20_000)
    .finally(() => process.kill(client.processID, 'SIGCONT'))
  try {
    await Promise.all([server.start(), letGo])
    expect((await query(server.url, 'select 1 as one')).rows).toEqual([{ one: 1 }])
  } finally {
    clearInterval(lastWords)
    await server.stop()
  }
})

test('a taken port is named', async () => {
  const port = await findFreePorts()
  const occupant = createServer().listen(port, '127.0.0.1')
  onTestFinished(() => void occupant.close())

  await expect(startPostgres({ folder: home, port })).rejects.toThrow(`Port ${port}, needed for PostgreSQL`)
})

test('a programs folder without the server is refused by the name of its setting', async () => {
  vi.stubEnv('TANDEM_RABBITMQ_BIN', home)

  await expect(startRabbitmq({ folder: home, port: await findFreePorts(3) })).rejects.toThrow(
    /^TANDEM_RABBITMQ_BIN: .* holds no RabbitMQ/,
  )
})

test('with no way to get a server, one line says what to install', async () => {
  // No installation has this version, and the PATH leads to no installer.
  await mkdir(join(home, 'data'))
  await writeFile(join(home, 'data', 'PG_VERSION'), '99\n')
  vi.stubEnv('TANDEM_POSTGRES_BIN', '')
  const bin = join(home, 'bin')
  await mkdir(bin)
  await symlink('/usr/bin/id', join(bin, 'id'))
  vi.stubEnv('PATH', bin)

  await expect(startPostgres({ folder: home, port: await findFreePorts() })).rejects.toThrow(
    /^Install PostgreSQL 99 \(the version of the data\), or micromamba, or Docker\.$/,
  )
})
