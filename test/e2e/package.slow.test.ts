import { execFile } from 'node:child_process'
import { copyFile, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { findFreePorts } from '@tandem/servers'
import { beforeAll, expect, inject, onTestFinished, test } from 'vitest'
import { readManifest } from '../../scripts/workspace-packages.js'
import { startConsole } from '../support/console.ts'
import { createDatabase, queryOnce } from '../support/database.ts'
import { withChannel } from '../support/queues.ts'
import { CHECKOUT, completeAnOrder, createStackHome, PATIENTLY, startCli } from '../support/up-process.ts'

// As in a user's shell: none of the settings that pnpm gives to the scripts it runs.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|pnpm_|NODE_)/.test(name)),
)
const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, env })

const node = async (cwd, script) =>
  (await run(cwd, process.execPath, '--input-type=module', '--eval', script)).stdout
const { version } = readManifest(CHECKOUT)

const FIRST_PROGRAM = `
  import { createPool, createTandem, defineEvent, fromPg } from '@tandem/outbox'

  const pool = createPool(process.env.DATABASE_URL)
  const tandem = createTandem({ db: fromPg(pool), source: 'app', amqpUrl: process.env.AMQP_URL, relay: true })
  const Joined = defineEvent('user.joined', { type: 'object' })
  const name = new Promise((resolve) => tandem.subscription('hello').on(Joined, ({ data }) => resolve(data.name)))
  await tandem.start()
  await tandem.transaction(() => tandem.enqueue(Joined, { name: 'Ada' }))
  console.log('Hello, ' + (await name))
  await tandem.stop()
  await pool.end()`

let tarballs
const tarball = (name) => join(tarballs, `tandem-${name}-${version}.tgz`)

beforeAll(async () => {
  tarballs = await mkdtemp(join(tmpdir(), 'tandem-tarballs-'))
  // What `pnpm tarballs` does after the build.
  for (const script of ['assemble', 'tarballs']) await run(CHECKOUT, 'node', `scripts/${script}.js`, tarballs)
  return () => rm(tarballs, { recursive: true })
})

/** A new project outside the checkout. */
async function createProject() {
  const folder = await mkdtemp(join(tmpdir(), 'tandem-install-'))
  onTestFinished(() => rm(folder, { recursive: true, force: true }))
  await writeFile(join(folder, 'package.json'), '{ "type": "module" }')
  return { folder, cli: join(folder, 'node_modules/.bin/tandem') }
}

async function install(...packages) {
  const project = await createProject()
  await run(project.folder, 'npm', 'install', '--engine-strict', '--no-audit', ...packages)
  return project
}

test('the library and the CLI install without Prisma, Swagger or the shop, and work', async () => {
  const { folder, cli } = await install(tarball('library'), tarball('cli'))
  const files = await readdir(join(folder, 'node_modules'), { recursive: true })
  const manifests = files.filter((file) => file.endsWith('package.json'))
  expect(manifests).toContain('@tandem/cli/dist/node_modules/@tandem/console/package.json')
  expect(manifests.filter((file) => /prisma|swagger|@tandem\/(shop|orders|points)/.test(file))).toEqual([])

  expect((await run(folder, cli, '--version')).stdout).toBe(`${version}\n`)
  expect(await node(folder, `console.log(typeof (await import('@tandem/outbox')).createTandem)`)).toBe(
    'function\n',
  )
  await writeFile(join(folder, 'app.js'), FIRST_PROGRAM)
  expect((await run(folder, cli, 'dev', '--', 'node', 'app.js')).stdout).toContain('Hello, Ada\n')
  const url = await expectRelayAlone(cli, folder)

  const extended = join(folder, 'ops.mjs')
  await copyFile(join(CHECKOUT, 'test/support/adopter-cli.js'), extended)
  const server = await startConsole({ BILLING_URL: url }, [], extended)
  onTestFinished(server.stop)
  await expectPage(server.url)
  const setup = await (await fetch(`${server.url}/api/setup`)).json()
  expect(setup).toMatchObject({ databases: ['billing'], correlates: 'an invoice' })
})

// pnpm lets a package import only what its manifest names.
test('installed with pnpm, the CLI migrates and relays', async () => {
  const { folder, cli } = await createProject()
  await run(folder, 'npx', '-y', 'pnpm@12', 'add', tarball('library'), tarball('cli'))
  expect((await run(folder, cli, '--version')).stdout).toBe(`${version}\n`)
  // What pnpm puts in .bin is a shell script, and the relay is started with Node.
  await expectRelayAlone(join(folder, 'node_modules/@tandem/cli/dist/tandem.js'), folder)
})

test("the whole package has each of the library's entries, for import and require, with types", async () => {
  const { folder, cli } = await install(tarball('library'), tarball('outbox'))
  expect((await run(folder, cli, '--help')).stdout).toContain('demo')

  // An entry whose optional peer is missing must fail alike under both names.
  const entries = Object.keys(readManifest(join(CHECKOUT, 'packages/outbox')).exports)
    .filter((entry) => entry !== './package.json')
    .map((entry) => entry.slice(1))
  const exportsOf = (name) => `
    const require = (await import('node:module')).createRequire(import.meta.url)
    for (const entry of ${JSON.stringify(entries)}) {
      for (const load of [(id) => import(id), async (id) => require(id)]) {
        console.log(await load('${name}' + entry).then(Object.keys, (error) => /'.*?'/.exec(error.message)[0]))
      }
    }`
  const forwarded = await node(folder, exportsOf('tandem-outbox'))
  expect(forwarded).toBe(await node(folder, exportsOf('@tandem/outbox')))
  expect(forwarded).toMatch(/createTandem.*createAdmin/s)

  const typed = `import { createPool } from 'tandem-outbox'
    import { trace } from 'tandem-outbox/admin'
    // @ts-expect-error
    trace([{ name: 1, pool: createPool('') }], 'id')`
  for (const file of ['typed.mts', 'typed.cts']) await writeFile(join(folder, file), typed)
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', 'typed.mts', 'typed.cts']
  await run(folder, join(CHECKOUT, 'node_modules/.bin/tsc'), ...flags)
})

// This installs the last commit, not the working tree.
test('installed from git, the whole package runs the stack and the relay alone', async () => {
  const { folder, cli } = await install(`git+${pathToFileURL(CHECKOUT)}`)
  await expectWholeStack(cli)
  await expectRelayAlone(cli, folder)
  expect(await node(folder, `console.log(typeof (await import('tandem-outbox/admin')).trace)`)).toBe(
    'function\n',
  )
})

async function expectPage(url) {
  const response = await fetch(url)
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await response.text())
  expect((await fetch(new URL(script, response.url))).headers.get('content-type')).toContain('javascript')
}

async function expectWholeStack(cli) {
  const { up, readStack } = await createStackHome(cli)
  const running = await up()
  const stack = readStack()
  await completeAnOrder(stack, 'ada')

  for (const page of [stack.console, `${stack.orders}/docs`]) await expectPage(page)

  await running.stop()
  expect(await running.exited).toBe('status 0')
}

async function expectRelayAlone(cli, folder) {
  const { name, url, drop } = await createDatabase()
  onTestFinished(async () => void (await drop()))
  await run(folder, cli, 'migrate', '--database-url', url)
  const topology = join(folder, 'topology.json')
  const subscriptions = [{ name: 'mailer', types: ['invoice.sent'] }]
  await writeFile(topology, JSON.stringify({ source: 'billing', exchange: name, subscriptions }))
  const settings = { DATABASE_URL: url, AMQP_URL: inject('amqpUrl'), PORT: `${await findFreePorts()}` }
  const relay = await startCli(['relay', '--topology', topology], settings, cli)

  await queryOnce(url, `select tandem.enqueue('invoice.sent', 'customer-1', '{"invoice": 7}')`)
  const outbox = () => queryOnce(url, 'select status from tandem.outbox')
  await expect.poll(outbox, PATIENTLY).toEqual([{ status: 'published' }])
  await relay.stop()
  await withChannel(settings.AMQP_URL, async (channel) => {
    await channel.deleteQueue(`${name}.mailer`)
    for (const exchange of [name, `${name}.streams:direct`]) await channel.deleteExchange(exchange)
  })
  return url
}
