import { execFile } from 'node:child_process'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, inject, test } from 'vitest'
import { CLI } from '../support/checkout.ts'
import { startServices } from '../support/services.ts'
import { orderOf } from '../support/shop.ts'

let services
let home

beforeAll(async () => {
  const env = { API_TOKEN: 'demo-token', RETRY_DELAY_MS: '200', RETRY_MAX: '500' }
  services = await startServices({ databaseUrl: inject('databaseUrl'), amqpUrl: inject('amqpUrl'), env })
  home = await mkdtemp(join(tmpdir(), 'tandem-demo-'))
  const { orders, points, ordersDatabaseUrl, pointsDatabaseUrl } = services
  const stack = {
    orders,
    points,
    console: '',
    ordersDatabaseUrl,
    pointsDatabaseUrl,
    pids: { up: process.pid },
  }
  await writeFile(join(home, 'stack.json'), JSON.stringify(stack))
})
afterAll(() => Promise.all([services?.stop(), rm(home, { recursive: true })]))

const demo = (...args) =>
  new Promise((resolve) => {
    const env = { TANDEM_HOME: home, API_TOKEN: 'demo-token' }
    execFile(process.execPath, [CLI, 'demo', ...args], { env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    )
  })

async function fileOf(...parts) {
  const path = join(home, 'orders.jsonl')
  await writeFile(path, Buffer.concat(parts.map((part) => Buffer.from(part))))
  return path
}

const line = (idempotencyKey, body) => JSON.stringify({ idempotencyKey, body })

test('the demo tells its four stories with their rows, as often as it is asked', async () => {
  const [text, json] = await Promise.all([demo(), demo('--json')])
  expect(text).toMatchObject({ status: 0, stderr: '' })
  expect(text.stdout).toMatch(/points inbox +order.placed +pending .* The user is frozen/)
  expect(text.stdout).toMatch(/points inbox +order.placed +compensated/)
  expect(text.stdout).toMatch(/orders held +order.placed +prepared/)
  const stories = JSON.parse(json.stdout)
  expect(stories.map(({ order }) => order.status)).toEqual([
    'completed',
    'completed',
    'cancelled',
    'completed',
  ])
  expect(stories[0].messages.map(({ table, status }) => `${table} ${status}`)).toEqual([
    'orders outbox published',
    'points inbox done',
    'points outbox published',
    'orders inbox done',
  ])
})

test("a file's orders earn in each user's order, once, whatever its BOM, line ends and blank lines", async () => {
  // Each of Ann's orders redeems all that the one before earned, so any other order would cancel some.
  const lines = [
    ...Array.from({ length: 10 }, (_, n) =>
      line(`ann-${n}`, orderOf('Ann', 100 * (n + 1) + n, { redeemPoints: n })),
    ),
    line('zoë-1', orderOf('Zoë', 1_000_000)),
    line('bob-1', orderOf('Bob', 100, { redeemPoints: 1 })),
    line('bob-2', orderOf('Bob', 100, { payment: 'pending' })),
  ]
  const totals = {
    orders: 13,
    completed: 11,
    cancelled: 1,
    refunded: 0,
    awaitingPayment: 1,
    users: 2,
    points: 10_055,
    levels: { gold: 1, silver: 0, bronze: 1 },
    topUser: { id: 'Zoë', balance: 10_000 },
    badLines: [],
  }
  const first = await demo('--json', '--orders', await fileOf(lines.join('\n')))
  expect([first.status, JSON.parse(first.stdout)]).toEqual([0, { ...totals, created: 13 }])
  const again = await demo('--json', '--orders', await fileOf('\uFEFF', lines.join('\r\n \r\n'), '\r\n'))
  expect([again.status, JSON.parse(again.stdout)]).toEqual([0, { ...totals, created: 0 }])
})

test('bad lines are reported by number, the others are placed, and the exit status is 1', async () => {
  const path = await fileOf(
    `${line('good', orderOf('Cy', 300))}\n\n{"body":\n${line('negative', orderOf('Cy', -1))}\n`,
    Buffer.from(`${line('latin', orderOf('Zoë', 1))}\n`, 'latin1'),
    `${line('good', orderOf('Cy', 301))}\n{"\\u001b[2J":1,"body":{}}\n${line('last', orderOf('Cy', 400))}`,
  )
  const { status, stdout, stderr } = await demo('--orders', path)
  expect(status).toBe(1)
  expect(stderr.match(/^line \d+/gm)).toEqual(['line 3', 'line 4', 'line 5', 'line 6', 'line 7'])
  expect(stderr).toContain('line 4: items[0].unitPrice')
  expect(stderr).toContain('line 5: it is not UTF-8')
  expect(stderr).not.toContain('\u001b')
  expect(stdout).toMatch(/^Points +7$/m)
})

test.each(['\uFEFF', ''])('a file in UTF-16 gets one error, which says so (%#)', async (bom) => {
  const text = `${bom}${line('wide-1', orderOf('Di', 100))}\r\n${line('wide-2', orderOf('Di', 100))}\r\n`
  const path = await fileOf(Buffer.from(text, 'utf16le'))
  const stderr = `error: ${path} is not UTF-8 text. Save it as UTF-8.\n`
  expect(await demo('--orders', path)).toEqual({ status: 1, stdout: '', stderr })
})
