import { existsSync, readFileSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { findFreePorts } from '@tandem/servers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { program } from '../support/checkout.ts'
import { queryOnce } from '../support/database.ts'
import { PATIENTLY, startCli, stillRunning } from '../support/up-process.ts'

const CLI = program('packages/cli/dist/main.js')

async function createProject() {
  const home = await mkdtemp(join(tmpdir(), 'tandem dev '))
  onTestFinished(() => rm(home, { recursive: true, force: true }))
  const stackFile = join(home, 'stack.json')
  const tandem = (args, env = {}) => startCli(args, { TANDEM_HOME: home, ...env }, CLI)
  return { stackFile, tandem, readStack: () => JSON.parse(readFileSync(stackFile, 'utf8')) }
}

/** Waits for the pattern in the output, and gives its first group. */
const printed = (child, pattern) =>
  vi.waitFor(() => {
    expect(child.output()).toMatch(pattern)
    return pattern.exec(child.output())[1]
  }, PATIENTLY)

const shell = (script) => ['--', 'sh', '-c', script]

test('dev serves other commands, keeps its data and URLs through a crash, and leaves nothing running', async () => {
  const { stackFile, readStack, tandem } = await createProject()
  // These are meant for the user's application. Neither may reach the console, and the URL is replaced.
  const env = { BASE_PATH: 'of the app', DATABASE_URL: 'postgres://127.0.0.1:1/production' }
  const databases = ['--database', 'north', '--database', 'south']
  const TANDEM_PORT = `${await findFreePorts(20)}`
  const first = await tandem(['dev', ...databases, ...shell('sleep 600 & echo "left $!."; wait')], {
    ...env,
    TANDEM_PORT,
  })
  const orphan = Number(await printed(first, /left (\d+)\./))
  const stack = readStack()
  const { north, south } = stack.databases
  await queryOnce(south, `select tandem.enqueue('invoice.sent', 'ada', '{}')`)
  expect(await (await fetch(`${stack.console}/api/setup`)).json()).toMatchObject({
    databases: ['north', 'south'],
  })

  const guest = await tandem(
    ['dev', '--database', 'south', ...shell('echo "$DATABASE_URL $SOUTH_DATABASE_URL $AMQP_URL"; exit 7')],
    env,
  )
  expect(await guest.exited).toBe('status 7')
  await printed(guest, /\n/)
  expect(guest.output()).toBe(`${south} ${south} ${stack.amqpUrl}\n`)
  await printed(await tandem(['outbox', 'list']), /invoice\.sent/)
  const operator = await tandem(['dev', ...databases, ...shell('env | grep ^TANDEM_DATABASE_ | sort')], {
    TANDEM_DATABASE_BILLING: env.DATABASE_URL,
  })
  await printed(operator, /SOUTH.*\n/)
  expect(operator.output()).toBe(`TANDEM_DATABASE_NORTH=${north}\nTANDEM_DATABASE_SOUTH=${south}\n`)
  for (const [args, ending, words] of [
    [['--', 'no-such-program'], 'status 127', /Cannot run no-such-program/],
    [shell('kill -KILL $$'), 'status 137', /^$/],
    [['--database', 'west', '--', 'true'], 'status 1', /has no database west/],
    [['--database', 'postgres'], 'status 2', /does not use itself/],
    [[], 'status 1', /already running/],
  ]) {
    const child = await tandem(['dev', ...args])
    expect(await child.exited).toBe(ending)
    await printed(child, words)
  }

  await first.kill()
  const script = `trap 'exit 3' TERM; sleep 600 & echo "left $! on $DATABASE_URL."; wait`
  const second = await tandem(['dev', ...databases, ...shell(script)], env)
  const left = Number(await printed(second, /left (\d+) on .*\n/))
  expect(second.output()).toContain(` on ${north}.`)
  expect(stillRunning([orphan, ...Object.values(stack.pids)])).toEqual([])
  expect(await queryOnce(south, 'select type from tandem.outbox')).toEqual([{ type: 'invoice.sent' }])

  const pids = [left, ...Object.values(readStack().pids)]
  expect(stillRunning(pids)).toHaveLength(5)
  second.process.kill('SIGTERM')
  expect(await second.exited).toBe('status 3')
  expect(stillRunning(pids)).toEqual([])
  expect(existsSync(stackFile)).toBe(false)
})

test('a Ctrl-C while the servers start is no success, and the command is not run', async () => {
  const { tandem } = await createProject()
  const dev = await tandem(['dev', ...shell('echo the command ran')])
  await printed(dev, /Starting in/)
  dev.process.kill('SIGINT')

  expect(await dev.exited).toBe('status 130')
  expect(dev.output()).not.toContain('the command ran')
})
