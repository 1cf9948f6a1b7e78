import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { startChild } from '@tandem/servers'
import { expect, onTestFinished, test } from 'vitest'
import { queryOnce } from '../../../test/support/database.ts'
import { createExampleSettings } from '../../../test/support/example-settings.ts'
import { until } from '../../../test/support/until.ts'
import { startReceiver } from '../src/receiver.ts'

const path = (file) => fileURLToPath(new URL(file, import.meta.url))
const run = (env, ...args) => promisify(execFile)(process.execPath, args, { env })
const createEnv = async () => ({
  ...process.env,
  ...(await createExampleSettings(['DATABASE_URL'], ['webhooks'])),
})

test('the example runs to its end', async () => {
  const { stdout } = await run(await createEnv(), path('../dist/main.js'))
  expect(stdout).toMatch(/^accepted: 500, failed: [1-9]\d*, busy: [1-9], hung: [1-9], over the limit: 0$/m)
})

test('two replicas deliver 5,000 webhooks through kills, in order, under the limit and past a dead endpoint', async () => {
  const env = await createEnv()
  const sql = (text, ...values) => queryOnce(env.DATABASE_URL, text, values)
  const secret = `whsec_${Buffer.alloc(24, 7).toString('base64')}`
  const { url, arrivals, close } = await startReceiver(secret, { max: 200, perMs: 1000 })
  onTestFinished(close)
  await run(env, path('replica.js'), 'install')
  const customers = ['dead', ...Array.from({ length: 250 }, (_, n) => `c${n}`)]
  await sql(`insert into endpoints select unnest($1::text[]), $2, $3`, customers, url, secret)
  await sql(`select count(tandem.enqueue('invoice.paid', customer, to_jsonb(paid)))
             from (select customer, invoice from endpoints, generate_series(1, 20) invoice order by invoice) paid`)

  const start = () => startChild(process.execPath, [path('replica.js')], { env, stdio: 'ignore' })
  const replicas = [await start(), await start()]
  onTestFinished(() => Promise.all(replicas.map((replica) => replica.kill())))
  const patiently = { timeoutMs: 300_000, everyMs: 50 }
  for (let kills = 0; kills < 4; kills++) {
    await until(() => arrivals.length > 900 * (kills + 1), patiently)
    expect(replicas[kills % 2].running).toBe(true)
    await replicas[kills % 2].kill()
    replicas[kills % 2] = await start()
  }
  const states = () => sql(`select status, count(*)::integer from tandem.inbox group by 1 order by 1`)
  await until(async () => (await states())[0].count === 5000, { ...patiently, everyMs: 500 })

  expect(await states()).toEqual([
    { status: 'done', count: 5000 },
    { status: 'pending', count: 20 },
  ])
  expect(new Set(arrivals.map(({ answer }) => answer))).toEqual(
    new Set(['accepted', 'failed', 'busy', 'hung']),
  )
  for (const customer of customers) {
    const its = arrivals.filter((arrival) => arrival.customer === customer)
    const invoices = its.map(({ invoice }) => invoice)
    expect(invoices).toEqual(invoices.toSorted((a, b) => a - b))
    const accepted = new Set(its.flatMap(({ answer, invoice }) => (answer === 'accepted' ? invoice : [])))
    expect(accepted.size).toBe(customer === 'dead' ? 0 : 20)
  }
})
