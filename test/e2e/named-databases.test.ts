import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { browserPath, launchBrowser } from '../support/browser.ts'
import { program, CLI as WHOLE } from '../support/checkout.ts'
import { startConsole } from '../support/console.ts'
import { createDatabase, queryOnce } from '../support/database.ts'

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url))
const PRODUCT = program('packages/cli/dist/main.js')
const ADOPTER = program('test/support/adopter-cli.js')
const SHOP_WORDS = /\b(orders?|points|shop|ledger)\b/i
const NAMES = ['billing', 'crm', 'mail']

const run = (cli, args, env = {}) =>
  new Promise((resolve) => {
    const options = { env: { TANDEM_HOME: path('no-stack'), PORT: '0', ...env }, timeout: 60_000 }
    execFile(process.execPath, [cli, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    )
  })
const namesIn = ({ stdout }) => JSON.parse(stdout).databases.map(({ database }) => database)

const databases = {}
let flags
let variables
let invoiceId

beforeAll(async () => {
  for (const name of NAMES) databases[name] = await createDatabase()
  flags = NAMES.flatMap((name) => ['--database', `${name}=${databases[name].url}`])
  variables = Object.fromEntries(
    NAMES.map((name) => [`TANDEM_DATABASE_${name.toUpperCase()}`, databases[name].url]),
  )
  expect((await run(PRODUCT, ['migrate', ...flags])).stdout).toContain('Applied mail: ')

  // Billing and crm both feed the queue of mail's subscription, and billing's relay read it last.
  for (const [name, depth, age] of [
    ['crm', 3, '20 s'],
    ['billing', 7, '0 s'],
  ]) {
    const queues = JSON.stringify([{ subscription: 'mailer', queue: 'tandem.mailer', depth, consumers: 1 }])
    const report = 'update tandem.relay set queues = $1, queues_seen_at = now() - $2::interval'
    await queryOnce(databases[name].url, report, [queues, age])
  }
  await queryOnce(
    databases.mail.url,
    `insert into tandem.subscriptions values ('mailer', '{invoice.sent}', '{}', true)`,
  )
  const enqueue = `select tandem.enqueue('invoice.sent', 'a&b/c', '{}') as id`
  invoiceId = (await queryOnce(databases.billing.url, enqueue))[0].id
})
afterAll(() => Promise.all(Object.values(databases).map(({ drop }) => drop())))

describe('the command line', () => {
  test('flags name the databases, or else variables do, and --service picks one', async () => {
    const answers = await Promise.all([
      run(PRODUCT, ['status', '--json', ...flags.slice(0, 4)], variables),
      run(PRODUCT, ['status', '--json'], { ...variables, DATABASE_URL: databases.crm.url }),
      run(PRODUCT, ['status', '--json', '--service', 'crm'], variables),
      run(WHOLE, ['status', '--json'], { ...variables, ORDERS_DATABASE_URL: databases.crm.url }),
    ])
    expect(answers.map(namesIn)).toEqual([['billing', 'crm'], NAMES, ['crm'], ['orders', ...NAMES]])
  })

  test("Kubernetes' variables for a Service named tandem-database are no databases", async () => {
    const links = {
      TANDEM_DATABASE_PORT: 'tcp://127.0.0.1:1',
      TANDEM_DATABASE_PORT_5432_TCP: 'tcp://127.0.0.1:1',
      TANDEM_DATABASE_PORT_5432_TCP_ADDR: '127.0.0.1',
      TANDEM_DATABASE_PORT_5432_TCP_PORT: '1',
      TANDEM_DATABASE_PORT_5432_TCP_PROTO: 'tcp',
      TANDEM_DATABASE_SERVICE_HOST: '127.0.0.1',
      TANDEM_DATABASE_RW_SERVICE_PORT: '1',
      TANDEM_DATABASE_RW_SERVICE_PORT_POSTGRES: '1',
    }
    const env = { ...links, TANDEM_DATABASE_SEA_PORT: databases.crm.url }
    expect(namesIn(await run(PRODUCT, ['status', '--json'], env))).toEqual(['sea_port'])
  })

  test('status lists a shared queue once, by its freshest reading', async () => {
    const { stdout } = await run(PRODUCT, ['status', ...flags])
    expect(stdout.match(/^tandem\.mailer +\d+/gm)).toEqual([expect.stringMatching(/ 7$/)])
  })

  test('a password may hold a comma', async () => {
    const { name, url } = databases.crm
    await queryOnce(url, `create role ${name} login superuser password 'one,two'`)
    onTestFinished(() => queryOnce(url, `drop role ${name}`))
    const { host } = new URL(url)
    const DATABASE_URL = `postgres://${name}:one,two@${host}/${name}`
    expect(namesIn(await run(PRODUCT, ['status', '--json'], { DATABASE_URL }))).toEqual([name])
  })

  const url = 'postgres://app:hunter2@127.0.0.1:1/app'
  test.concurrent.for([
    [['status', '--database', `${url}?sslmode=disable`], {}, 'takes NAME=URL'],
    [['status', '--database', `a b=${url}`], {}, 'takes NAME=URL'],
    [['status', '--database', `a=${url}`, '--database', `a=${url}`], {}, 'Two databases are named a'],
    [['status', '--database', `a=${url}`, '--service', 'b'], {}, '--service must be one of a'],
    [['status', `--databse=a=${url}`], {}, 'unknown option'],
    [['trace', 'id', '--database', `a=${url},b=${url}`], {}, 'one URL, not a list'],
    [['migrate', '--database-url', `${url}?ssl=0 ${url}`], {}, 'one URL, not a list'],
    [['serve', 'console'], { DATABASE_URL: `${url},${url}` }, 'DATABASE_URL must be one URL'],
    [['serve', 'console'], { TANDEM_DATABASE_A: url, TANDEM_DATABASE_a: url }, 'Two databases are named a'],
    [['serve', 'console'], { TANDEM_DATABASE_: url }, 'The NAME of'],
  ])('wrong usage exits with 2, and shows no password (%#)', async ([args, env, reason], { expect }) => {
    const { code, stdout, stderr } = await run(PRODUCT, args, env)
    expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining(reason)])
    expect(stderr).not.toContain('hunter2')
  })

  test('help and reports have no word of the shop unless it is served', async () => {
    const commands = [[], ['serve'], ['migrate'], ['trace'], ['reconcile'], ['inbox', 'list']]
    const answers = await Promise.all([
      ...commands.map((command) => run(PRODUCT, [...command, '--help'])),
      run(WHOLE, ['reconcile', ...flags]),
    ])
    for (const { stdout } of answers) {
      expect(stdout).toMatch(/Usage|No findings|Consistent/)
      expect(stdout).not.toMatch(SHOP_WORDS)
    }
  })

  test("the manual's extension adds a command and a check", async () => {
    const read = (file) => readFileSync(path(file), 'utf8')
    expect(read('../../docs/extending.md')).toContain(read('../support/adopter-cli.js'))
    const [greeted, reconciled] = await Promise.all([
      run(ADOPTER, ['greet']),
      run(ADOPTER, ['reconcile', '--json'], { BILLING_URL: databases.billing.url }),
    ])
    expect(greeted.stdout).toBe('Hello\n')
    expect(reconciled.code).toBe(1)
    expect(JSON.parse(reconciled.stdout).findings).toMatchObject([{ kind: 'unsent', database: 'billing' }])
  })
})

describe('one console', () => {
  async function open(server, address) {
    const browser = await launchBrowser()
    onTestFinished(() => browser.close())
    const page = await browser.newPage()
    await page.goto(server.url + address)
    return page
  }

  async function serve(...settings) {
    const server = await startConsole(...settings)
    onTestFinished(server.stop)
    return { ...server, read: async (route) => (await fetch(`${server.url}/api/${route}`)).json() }
  }

  test("serves three databases that are not the shop's, and says nothing of the shop", async () => {
    const server = await serve({}, flags)
    const setup = await server.read('setup')
    expect(setup.databases).toEqual(NAMES)
    expect(JSON.stringify(setup)).not.toMatch(SHOP_WORDS)
    const outboxes = await Promise.all(NAMES.map((name) => server.read(`databases/${name}/outbox`)))
    expect(outboxes.map(({ items }) => items.length)).toEqual([1, 0, 0])
    expect((await server.read(`trace?id=${invoiceId}`)).waitingFor).toMatchObject([{ database: 'billing' }])
  })

  test.skipIf(!browserPath)(
    'draws a lane from each sender, and the charts of the database chosen',
    async () => {
      const page = await open(await serve(variables, [], PRODUCT), '/')
      for (const name of ['billing to mailer in mail', 'crm to mailer in mail', 'The billing database']) {
        await page.getByRole('heading', { name }).waitFor()
      }
      await page.getByRole('navigation', { name: 'Database' }).getByText('mail').click()
      await page.getByRole('heading', { name: 'The mail database' }).waitFor()
      expect(await page.locator('body').ariaSnapshot()).not.toMatch(SHOP_WORDS)
    },
  )

  test.skipIf(!browserPath)("shows an adopter's words, and those links that fit the message", async () => {
    const page = await open(await serve({}, flags, ADOPTER), `/trace?id=${invoiceId}`)
    await page.getByLabel('Find an invoice, message id or key').waitFor()
    expect(await page.getByRole('link', { name: 'Customer' }).getAttribute('href')).toBe(
      'https://crm.example/customers/a%26b%2Fc',
    )
    expect(await page.getByRole('link', { name: 'Refund' }).count()).toBe(0)
  })
})
