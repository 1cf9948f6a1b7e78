import { execFile } from 'node:child_process'
import { createPool, createRelay } from '@tandem/outbox'
import { expect, inject, onTestFinished, test } from 'vitest'
import { createFixture, Ping, Pong } from '../../packages/outbox/test/fixture.ts'
import { createStreamRig } from '../../packages/outbox/test/stream-rig.ts'
import { CLI } from '../support/checkout.ts'
import { createDatabase, queryOnce } from '../support/database.ts'
import { until } from '../support/until.ts'

/** Runs a line in a shell, as an operator would paste it. There is always a second, idle database. */
async function shellOn(databases) {
  const idle = await createFixture()
  const tandem = idle.tandem()
  tandem.subscription('idle').on(Ping, { handle() {} })
  await tandem.start()
  const named = Object.entries({ idle: idle.url, ...databases })
  const env = Object.fromEntries(named.map(([name, url]) => [`TANDEM_DATABASE_${name.toUpperCase()}`, url]))
  const run = (line) =>
    new Promise((resolve) => {
      const script = `node=$0 cli=$1; tandem() { "$node" "$cli" "$@"; }; ${line}`
      execFile('/bin/sh', ['-c', script, process.execPath, CLI], { env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      )
    })
  /** Waits for a problem, and returns the command with which its line ends. */
  const cureOf = (problem, flags = '') =>
    until(async () => {
      const { code, stdout } = await run(`tandem status ${flags}`)
      const line = stdout.split('\n').find((one) => problem.test(one))
      return code === 1 && line?.slice(line.lastIndexOf('tandem '))
    })
  const isWell = (flags = '') => until(async () => (await run(`tandem status ${flags}`)).code === 0)
  return { run, cureOf, isWell }
}

const history = async (t) => (await t.admin.history()).items

test('status shows a gap that was filled, leaves out a bystander, and raises no alarm over a subscriber without receipts', async () => {
  const t = await createStreamRig()
  const { run } = await shellOn({ app: t.url })
  await t.relay({
    subscriptions: ['main', 'foreign'].map((name) => ({
      name,
      types: ['ping'],
      foreign: name === 'foreign',
    })),
  })
  await t.publish(0, 7)
  await (await t.channel()).consume(`${t.exchange}.foreign`, () => {}, { noAck: true })
  await t.purge()
  await t.consume()
  const bystander = t.tandem()
  bystander.subscription('bystander').on(Pong, { handle() {} })
  await bystander.start()
  await until(() => t.subscriber('bystander'))
  await t.applied(7)
  await until(async () => (await t.subscriber()).lag === 0)

  const { stdout } = await until(() => run('tandem status --max-age 1s').then((got) => got.code === 0 && got))
  expect(stdout).toMatch(/^app +main +live +0 +- +1 +7 +\d+m?s ago$/m)
  expect(stdout).toMatch(/^app +foreign +no receipts +- +- +0 +0 +-$/m)
  expect(stdout).not.toMatch(/^app +bystander +live/m)
  const { databases } = JSON.parse((await run('tandem status --json --service app')).stdout)
  expect(databases[0].stream.subscribers[2]).toMatchObject({ name: 'main', lag: 0, gaps: 1, resent: 7 })
})

test('a subscription that no topology names is listed once it has been filled, and reconciled from then on', async () => {
  const t = await createStreamRig()
  const { run } = await shellOn({ app: t.url })
  await t.relay()
  await t.consume({ handle() {} })
  await t.publish(0, 5)
  const late = await t.consume({ name: 'late', startAt: 'earliest' })
  await t.applied(5)
  await until(async () => /^app +late +live +\S+ +- +0 +5 /m.test((await run('tandem status')).stdout))
  await t.publish(5, 6)
  await t.applied(6)
  const reconcile = () => run(`tandem reconcile --amqp-url ${inject('amqpUrl')}`)
  expect(await reconcile()).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Consistent/m) })

  await t.rows(`delete from tandem.inbox where subscription = 'late' and data ->> 'n' = '5'`)
  expect((await reconcile()).stdout).toMatch(/^lost_message in app: .* never reached late/)
  await late.stop()
  await (await t.channel()).deleteQueue(`${t.exchange}.late`)
})

test('an unfillable gap shows in status, trace and reconcile, and the printed command settles it', async () => {
  const t = await createStreamRig()
  const { run, cureOf, isWell } = await shellOn({ app: t.url })
  await t.relay()
  await t.publish(0, 3)
  await t.purge()
  await t.rows('delete from tandem.outbox')
  await t.publish(3, 4)
  await t.consume()

  const cure = await cureOf(/main waits for up to 3 messages/)
  expect(cure).toBe('tandem stream accept-loss main --service app')
  const [{ message_id: id }] = await t.rows('select message_id from tandem.outbox')
  expect((await run(`tandem trace ${id}`)).stdout).toMatch(
    /waiting for a resend to main, .* cannot be filled.*: tandem stream accept-loss main$/m,
  )
  const reconciled = JSON.parse((await run('tandem reconcile --json')).stdout)
  expect(reconciled.findings).toMatchObject([{ kind: 'unfillable_gap', subscription: 'main' }])
  expect(await run('tandem stream accept-loss')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(': main.'),
  })

  expect(await run(`${cure} --actor on-call --note 'test data'`)).toMatchObject({ code: 0, stderr: '' })
  await until(async () => (await t.effects('a')).join() === '3')
  await isWell()
  expect(JSON.parse((await run('tandem stream accept-loss main --json')).stdout)).toEqual({
    results: [{ database: 'app', subscription: 'main', changed: false }],
  })
  expect(await history(t)).toMatchObject([
    {
      action: 'stream.accept-loss',
      actor: 'on-call',
      subscription: 'main',
      note: expect.stringMatching(/^numbers \d to \d: test data$/),
    },
  ])
})

test('a subscriber that has stopped acknowledging fails status until it is retired, whatever its name', async () => {
  const [t, name] = [await createStreamRig(), '-old.']
  const sender = await createFixture()
  const { run, cureOf, isWell } = await shellOn({ sender: sender.url })
  const subscriptions = [{ name, types: ['ping', 'pong'] }]
  await sender.relay({ exchange: t.exchange, subscriptions, unsubscribedTypes: ['ping'] })
  const consumer = await t.consume({ name })
  await until(() => sender.count('tandem.subscribers where acknowledged is not null'))

  expect(await run(`tandem stream unbind -- ${name} ping`)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/handles ping/),
  })
  expect((await run(`tandem stream unbind -- ${name} pang`)).stderr).toMatch(/never taken pang/)
  expect((await run(`tandem stream unbind -- ${name} pong`)).stdout).toMatch(/^pong is now unbound/)
  await consumer.stop()
  await sender.rows(`select tandem.enqueue('ping', 'a', '{"n": 1}')`)

  const flags = `--database-url $TANDEM_DATABASE_IDLE --database-url $TANDEM_DATABASE_SENDER`
  const cure = await cureOf(/has sent no receipt/, `--max-age 1s ${flags}`)
  expect(await run(`${cure} ${flags}`)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/not stored 1 message,/),
  })
  expect((await run(`${cure} ${flags} --drop-messages`)).stdout).toMatch(/^Subscriber -old\. is now retired/)
  await isWell('--max-age 1s')
  expect(await sender.rows('select action, note from tandem.actions order by id')).toEqual([
    { action: 'stream.unbind', note: 'pong' },
    { action: 'stream.retire', note: 'dropped 1 message' },
  ])
})

test('a clone and a restored sender are each named, and the printed commands settle them', async () => {
  const t = await createStreamRig()
  const original = await createDatabase()
  const topology = {
    source: 'test',
    exchange: t.exchange,
    subscriptions: [{ name: 'main', types: ['ping'] }],
  }
  const urlOf = (suffix) => `${original.url}_${suffix}`
  const onServer = (sql) => queryOnce(inject('databaseUrl'), sql)
  const stops = []
  onTestFinished(async () => {
    for (const stop of stops) await stop()
    for (const suffix of ['', '_copy', '_backup'])
      await onServer(`drop database ${original.name}${suffix} with (force)`)
  })
  async function relayOn(url) {
    const pool = createPool(url)
    const logger = { debug() {}, info() {}, warn() {}, error() {} }
    const relay = createRelay({ pool, amqpUrl: inject('amqpUrl'), topology, logger })
    await relay.start()
    stops.push(() => relay.stop().then(() => pool.end()))
    return relay
  }
  await (await shellOn({})).run(`tandem migrate --database-url ${original.url}`)
  for (const suffix of ['copy', 'backup'])
    await onServer(`create database ${original.name}_${suffix} template ${original.name}`)
  await t.consume()

  const relay = await relayOn(original.url)
  await queryOnce(original.url, `select tandem.enqueue('ping', 'a', '{"key": "a", "n": 0}')`)
  await t.applied(1)
  await relayOn(urlOf('copy'))
  const clones = await shellOn({ copy: urlOf('copy'), original: original.url })
  const renew = await clones.cureOf(/in copy: .* another live database/)
  expect(await clones.run('tandem stream renew-id')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/copy, idle, original/),
  })
  expect((await clones.run(renew)).stdout).toMatch(/^The stream of copy now has the id [\da-f-]{36}\./)
  await clones.isWell('--service copy')

  await relay.stop()
  await relayOn(urlOf('backup'))
  const restored = await shellOn({ app: urlOf('backup'), inbox: t.url })
  const accept = await restored.cureOf(/seems to have been restored/)
  expect((await restored.run('tandem reconcile')).stdout).toMatch(/^unknown_message in inbox/)
  expect((await restored.run(accept)).stdout).toBe('The restore of app is accepted.\n')
  await restored.isWell()
  expect((await restored.run('tandem reconcile')).code).toBe(0)
})

test('wrong usage, an unknown subscriber and a database out of reach change nothing', async () => {
  const t = await createStreamRig()
  await t.relay()
  await until(() => t.subscriber())
  const { run } = await shellOn({ app: t.url })
  const gone = await shellOn({ app: t.url, gone: `${t.url}_gone` })
  const refusals = [
    [run, 'retire', 2, /Name the subscription/],
    [run, 'retire main --subscription other', 2, /Name one/],
    [run, 'unbind main', 2, /missing required argument 'type'/],
    [run, 'retire main --actor ""', 2, /actor must be/],
    [run, 'retire main --service nowhere', 2, /must be one of app, idle/],
    [run, 'retire mian', 1, /no subscriber mian.* Found: main \(of app\)/],
    [gone.run, 'retire main', 1, /Nothing was changed.*--service/],
  ]
  for (const [shell, words, code, stderr] of refusals)
    expect(await shell(`tandem stream ${words}`)).toEqual({
      code,
      stdout: '',
      stderr: expect.stringMatching(stderr),
    })
  expect(await history(t)).toEqual([])
})

test("a name that is another database's fails status, and the printed command moves it", async () => {
  const [first, second] = await Promise.all([createStreamRig(), createStreamRig()])
  const { run, cureOf } = await shellOn({ second: second.url })
  await first.relay()
  const before = await first.consume()
  await until(() => before.health().broker)
  await before.stop()
  await second.consume({ exchange: first.exchange })

  const cure = await cureOf(/Problem in second: subscription main belongs to another database/)
  expect(cure).toBe('tandem stream take-over main --service second')
  expect((await run(`${cure} --actor on-call`)).stdout).toBe('Subscription main moves to second.\n')
  await first.publish(0, 2)
  await second.applied(2)
  expect(await history(second)).toMatchObject([{ action: 'stream.take-over', actor: 'on-call' }])
})
