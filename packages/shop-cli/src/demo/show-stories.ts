import { randomBytes } from 'node:crypto'
import { printJson, printLine, printTable, shorten } from '@tandem/cli'
import { createPool } from '@tandem/outbox'
import { databaseTls } from '@tandem/service/connections'
import type { ShopStack } from '../stack-file.ts'
import { poll, shopOf } from './shop.ts'
import { type MessageRow, type Stage, stories } from './stories.ts'

const MESSAGES_OF_KEY = `
  SELECT $2 || ' ' || place AS table, type, status, attempts, message_id AS "messageId", last_error AS "lastError"
  FROM (SELECT 'held' AS place, type, status, checks AS attempts, message_id::text, NULL AS last_error, key FROM tandem.held
        UNION ALL SELECT 'outbox', type, status, attempts, message_id::text, last_error, key FROM tandem.outbox
        UNION ALL SELECT 'inbox', type, status, attempts, message_id::text, last_error, key FROM tandem.inbox) messages
  WHERE key = $1`

/** The way of an order's messages. Only order.cancelled comes by a second time. */
const WAY = ['orders held', 'orders outbox', 'points inbox', 'points outbox', 'orders inbox']
const stepOf = ({ table, type }: MessageRow) => (type === 'order.cancelled' ? WAY.length : WAY.indexOf(table))

function printRows(rows: MessageRow[]): void {
  printLine()
  printTable(
    ['', 'TABLE', 'TYPE', 'STATUS', 'ATTEMPTS', 'MESSAGE ID', 'LAST ERROR'],
    rows.map((row) => [
      ' ',
      row.table,
      row.type,
      row.status,
      row.attempts,
      row.messageId,
      shorten(row.lastError, 60),
    ]),
  )
  printLine()
}

export async function showStories(stack: ShopStack, json: boolean): Promise<void> {
  const shop = shopOf(stack)
  const pools = Object.entries({ orders: stack.ordersDatabaseUrl, points: stack.pointsDatabaseUrl }).map(
    ([service, url]) => ({
      service,
      pool: createPool(url, { ssl: databaseTls(), max: 1, applicationName: 'tandem demo' }),
    }),
  )
  const print = json ? () => {} : printLine
  const say = (text: string) => print(`   ${text}`)

  async function showRows(userId: string, condition: Parameters<Stage['show']>[0]): Promise<MessageRow[]> {
    const rows = await poll(async () => {
      const results = await Promise.all(
        pools.map(({ service, pool }) => pool.query<MessageRow>(MESSAGES_OF_KEY, [userId, service])),
      )
      const found = results.flatMap((result) => result.rows).sort((a, b) => stepOf(a) - stepOf(b))
      return condition(found) && found
    })
    if (!rows)
      throw new Error(`The messages of user ${userId} have not moved for a minute; "tandem status" says why`)
    if (!json) printRows(rows)
    return rows
  }

  try {
    const report = []
    for (const [index, { title, play, ending }] of stories.entries()) {
      const userId = `demo-${randomBytes(4).toString('hex')}`
      print(`${index + 1}. ${title} (user ${userId})`)
      const placed = await play({
        shop,
        userId,
        say,
        show: async (condition) => void (await showRows(userId, condition)),
      })
      const order = await shop.settled(placed.id)
      say(`The order is ${order.status}: ${order.cancelReason ?? `${order.pointsEarned} points earned`}.`)
      const messages = await showRows(userId, (rows) => rows.every(({ status }) => status !== 'pending'))
      if (order.status !== ending)
        throw new Error(`Order ${order.id} should have been ${ending}, and is ${order.status}`)
      report.push({ title, order, messages })
    }
    if (json) printJson(report)
    print(`See any order's timeline with "tandem trace ORDER_ID", or at ${stack.console}`)
  } finally {
    await Promise.all(pools.map(({ pool }) => pool.end()))
  }
}
