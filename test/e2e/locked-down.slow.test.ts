import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { withQueues } from '@tandem/shop/events'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { browserPath, launchBrowser } from '../support/browser.ts'
import { CLI } from '../support/checkout.ts'
import { startConsole } from '../support/console.ts'
import { createDatabase, queryOnce } from '../support/database.ts'
import { ownPostgres } from '../support/own-servers.ts'
import { createCertificates, secureRabbitmq } from '../support/secure-servers.ts'
import { ROLES, startServices } from '../support/services.ts'
import { newUser, shopAt } from '../support/shop.ts'
import { until } from '../support/until.ts'

const DATABASE_PASSWORD = 'p,a/s?s#w@ö:rd 100%'
const BROKER_PASSWORD = 'pä,ss@密:100%'
const SOCKETS = '/tmp'
const certificates = createCertificates()
const { path, read } = certificates
let postgres
let broker

const filesFor = (server) => ({
  [`${server}_CA_FILE`]: path('ca.pem'),
  [`${server}_CERT_FILE`]: path('client.pem'),
  [`${server}_KEY_FILE`]: path('client.key'),
})
const asApp = (url) => `postgres://app:${DATABASE_PASSWORD}@${url.split('@')[1]}`

const tandem = (env, ...args) =>
  new Promise((resolve) => {
    execFile(process.execPath, [CLI, ...args], { env, cwd: path('') }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
  })

beforeAll(async () => {
  postgres = await ownPostgres({
    files: Object.fromEntries(['ca.pem', 'server.pem', 'server.key'].map((file) => [file, read(file)])),
    settings: {
      ssl: 'on',
      ssl_ca_file: '../ca.pem',
      ssl_cert_file: '../server.pem',
      ssl_key_file: '../server.key',
      unix_socket_directories: SOCKETS,
    },
  })
  const rules = `host all postgres all scram-sha-256
    hostssl all app all scram-sha-256 clientcert=verify-ca
    local all app scram-sha-256`
  writeFileSync(join(postgres.folder, 'data/pg_hba.conf'), rules)
  await queryOnce(postgres.url, 'select pg_reload_conf()')
  await queryOnce(postgres.url, `create role app superuser login password '${DATABASE_PASSWORD}'`)
  broker = await secureRabbitmq(certificates, BROKER_PASSWORD)
}, 180_000)

afterAll(async () => {
  await Promise.all([postgres?.remove(), broker?.remove()])
  certificates.remove()
})

test('migrate needs both certificates over the network, and neither on a socket', async () => {
  const { name, url } = await createDatabase(postgres.url)
  const migrate = (env) => tandem({ DATABASE_URL: asApp(url), ...env }, 'migrate', '--service', 'orders')
  const { DATABASE_CA_FILE, ...client } = filesFor('DATABASE')
  expect((await migrate(client)).stderr).toMatch(/self.signed/)
  expect((await migrate({ DATABASE_CA_FILE })).stderr).toContain('client certificate')
  expect(await migrate(filesFor('DATABASE'))).toMatchObject({
    stderr: '',
    stdout: expect.stringContaining('Applied 001_outbox'),
  })

  const DATABASE_URL = `postgres://app:${DATABASE_PASSWORD}@/${name}?host=${SOCKETS}&port=${postgres.port}`
  expect((await migrate({ DATABASE_URL })).stdout).toContain('Already up to date')
  expect((await tandem({ DATABASE_URL }, 'status')).stdout).toContain(`Problem in ${name}: no relay is alive`)
})

test('with certificates and no right to configure, all say what is missing, and work once it is imported', async () => {
  const access = {
    ...filesFor('DATABASE'),
    ...filesFor('AMQP'),
    AMQP_URL: `amqps://limited:${BROKER_PASSWORD}@127.0.0.1:${broker.tlsPort}`,
    AMQP_DECLARE: 'false',
    AMQP_QUEUE_TYPE: 'classic',
  }
  const services = await startServices({
    databaseUrl: postgres.url,
    amqpUrl: broker.url,
    env: access,
    roles: [],
  })
  onTestFinished(() => services.stop())
  const urls = { orders: asApp(services.ordersDatabaseUrl), points: asApp(services.pointsDatabaseUrl) }
  const operator = { ...access, TANDEM_DATABASE_ORDERS: urls.orders, TANDEM_DATABASE_POINTS: urls.points }
  const { exchange } = services
  for (const topology of Object.values(withQueues))
    writeFileSync(path(`${topology.source}.json`), JSON.stringify({ ...topology, exchange }))
  const printed = async (...files) => JSON.parse((await tandem(access, 'definitions', ...files)).stdout)

  // What the points service sends has its queue. What the orders service sends has none.
  await broker.importDefinitions(await printed('points.json'))
  for (const role of ROLES) {
    const [name] = role.split('-')
    await services.spawn(role, { DATABASE_URL: urls[name], TOPOLOGY_FILE: path(`${name}.json`) })
  }
  await services.first('orders').ready()
  await shopAt(services).place(newUser(), 500)

  const queue = `${exchange}.points`
  const fromRelay = async (route) => (await fetch(`${services.first('orders-relay').url}${route}`)).text()
  await until(async () => (await fromRelay('/metrics')).includes(`tandem_queue_refused{queue="${queue}"} 1`))
  await until(async () => (await fromRelay('/readyz')).includes('Not ready: queues'))
  const status = await until(async () => {
    const answer = await tandem(operator, 'status')
    return answer.stdout.includes(`Problem in orders: Queue ${queue} cannot be used: NOT_FOUND`) && answer
  })
  expect(status).toMatchObject({ code: 1, stdout: expect.stringMatching(`${queue} +refused`) })
  const server = await startConsole(operator)
  onTestFinished(server.stop)
  const browser = browserPath && (await launchBrowser())
  onTestFinished(() => browser?.close())
  const page = await browser?.newPage()
  if (page) {
    await page.goto(server.url)
    await page.getByText(`The broker refuses the queue ${queue}`).waitFor()
    await page.getByText('tandem definitions').first().waitFor()
  }

  await broker.importDefinitions(await printed('orders.json', 'points.json'))
  for (const started of services.processes) await started.ready()
  const statuses = async () => (await services.ordersDb.query('select status from orders')).rows
  await expect.poll(statuses, { timeout: 60_000 }).toEqual([{ status: 'completed' }])
  await until(async () => (await tandem(operator, 'status')).code === 0)
  expect(await broker.ctl('list_queues', 'name', 'type')).toContain(`${queue}\tclassic`)

  // To call a message lost, reconciliation must pass a marker through the broker.
  await services.pointsDb.query('delete from tandem.inbox')
  expect((await tandem(operator, 'reconcile')).stdout).toContain('lost_message')

  // A queue that Tandem may not delete stays, and the console does not pretend otherwise.
  await services.first('points').stop()
  await until(
    async () =>
      (await tandem(operator, 'stream', 'retire', 'points', '--service', 'orders', '--drop-messages'))
        .code === 0,
  )
  await until(
    async () =>
      (await services.ordersDb.query('select from tandem.subscribers where cleanup_refused is not null'))
        .rowCount,
  )
  await page?.getByText('Its queue is left for the broker’s administrator to remove').waitFor()
  expect(await broker.ctl('list_queues', 'name')).toContain(queue)
})
