import { execFile } from 'node:child_process'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { findFreePorts } from '@tandem/servers'
import { expect, inject, onTestFinished, test } from 'vitest'
import { createDatabase, queryOnce } from '../support/database.ts'
import { CHECKOUT, completeAnOrder, createStackHome, PATIENTLY, startCli } from '../support/up-process.ts'

// As in a user's shell: none of the settings that pnpm gives to the scripts it runs.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|pnpm_|NODE_)/.test(name)),
)
const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, env })

const sources = {
  async tarball(folder) {
    const { stdout } = await run(CHECKOUT, 'npm', 'pack', '--silent', '--pack-destination', folder)
    return join(folder, stdout.trim())
  },
  // Installs the last commit, not the working tree.
  git: async () => `git+${pathToFileURL(CHECKOUT)}`,
}

test.for(Object.keys(sources))('installed from %s, it runs the stack and the relay alone', async (source) => {
  const folder = await mkdtemp(join(tmpdir(), 'tandem-install-'))
  onTestFinished(() => rm(folder, { recursive: true, force: true }))
  await writeFile(join(folder, 'package.json'), '{ "type": "module" }')
  await run(folder, 'npm', 'install', await sources[source](folder))
  const cli = join(folder, 'node_modules/.bin/tandem')

  await expectWholeStack(cli)
  await expectRelayAlone(cli, folder)

  const script = `import { createTandem } from 'tandem-outbox'; import { trace } from 'tandem-outbox/admin'
    console.log(typeof createTandem, typeof trace)`
  const { stdout } = await run(folder, process.execPath, '--input-type=module', '--eval', script)
  expect(stdout).toBe('function function\n')
})

async function expectWholeStack(cli) {
  const { up, readStack } = await createStackHome(cli)
  const running = await up()
  const stack = readStack()
  await completeAnOrder(stack, 'ada')

  for (const page of [stack.console, `${stack.orders}/docs`]) {
    const response = await fetch(page)
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await response.text())
    expect((await fetch(new URL(script, response.url))).headers.get('content-type')).toContain('javascript')
  }

  await running.stop()
  expect(await running.exited).toBe('status 0')
}

async function expectRelayAlone(cli, folder) {
  const { url } = await createDatabase()
  await run(folder, cli, 'migrate', '--database-url', url)
  const topology = join(folder, 'topology.json')
  const subscriptions = [{ name: 'mailer', types: ['invoice.sent'] }]
  await writeFile(topology, JSON.stringify({ source: 'billing', exchange: 'package-check', subscriptions }))
  const settings = { DATABASE_URL: url, AMQP_URL: inject('amqpUrl'), PORT: `${await findFreePorts()}` }
  const relay = await startCli(['relay', '--topology', topology], settings, cli)

  await queryOnce(url, `select tandem.enqueue('invoice.sent', 'customer-1', '{"invoice": 7}')`)
  const outbox = () => queryOnce(url, 'select status from tandem.outbox')
  await expect.poll(outbox, PATIENTLY).toEqual([{ status: 'published' }])
  await relay.stop()
}
