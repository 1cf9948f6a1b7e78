import { printJson, printNotice, printTable } from '@tandem/cli'
import type { ShopStack } from '../stack-file.ts'
import { progressBar } from './progress-bar.ts'
import { type BadLine, type OrderLine, readOrdersFile } from './read-orders-file.ts'
import { type Order, Refusal, type Shop, shopOf, type User } from './shop.ts'

const CONCURRENCY = 32

async function forEachConcurrently<Item>(
  items: Iterable<Item>,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  // A generator, because leaving its loop by an error ends it for the other workers too.
  const queue = (function* () {
    yield* items
  })()
  async function worker() {
    for (const item of queue) await work(item)
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, worker))
}

/** Users go side by side; one user's orders go one after another, so they earn in the file's order. */
async function placeAll(shop: Shop, lines: OrderLine[]) {
  const byUser = new Map<unknown, OrderLine[]>()
  for (const line of lines) {
    if (!byUser.get(line.body.userId)?.push(line)) byUser.set(line.body.userId, [line])
  }
  const orders = new Map<string, Order>()
  const refused: BadLine[] = []
  let created = 0
  const advance = progressBar('Placing', lines.length)
  await forEachConcurrently(byUser.values(), async (ofUser) => {
    for (const { line, body, idempotencyKey } of ofUser) {
      try {
        const { order, replayed } = await shop.place(body, idempotencyKey)
        orders.set(order.id, order)
        if (!replayed) created++
      } catch (error) {
        if (!(error instanceof Refusal)) throw error
        refused.push({ line, error: error.message })
      }
      advance()
    }
  })
  return { placed: [...orders.values()], created, refused }
}

async function settleAll(shop: Shop, placed: Order[]) {
  const orders: Order[] = []
  const advance = progressBar('Settling', placed.length)
  await forEachConcurrently(placed, async (order) => {
    orders.push(order.status === 'placed' ? await shop.settled(order.id) : order)
    advance()
  })
  return orders
}

/** Points and users are those of the completed orders; levels and balances are the users' present ones. */
async function addUp(shop: Shop, orders: Order[]) {
  const withStatus = (status: string) => orders.filter((order) => order.status === status)
  const completed = withStatus('completed')
  const users: User[] = []
  await forEachConcurrently(new Set(completed.map(({ userId }) => userId)), async (id) => {
    users.push(await shop.user(id))
  })
  const atLevel = (level: User['level']) => users.filter((user) => user.level === level).length
  const [top] = users.sort((a, b) => b.balance - a.balance || a.id.localeCompare(b.id))
  return {
    completed: completed.length,
    cancelled: withStatus('cancelled').length,
    refunded: withStatus('refunded').length,
    awaitingPayment: withStatus('awaiting_payment').length,
    users: users.length,
    points: completed.reduce((sum, order) => sum + (order.pointsEarned ?? 0), 0),
    levels: { gold: atLevel('gold'), silver: atLevel('silver'), bronze: atLevel('bronze') },
    topUser: top ? { id: top.id, balance: top.balance } : null,
  }
}

/** Places every good line, reports every bad one, and prints the totals once all have their answer. */
export async function placeFile(stack: ShopStack, path: string, json: boolean): Promise<void> {
  const shop = shopOf(stack)
  const file = await readOrdersFile(path)
  const { placed, created, refused } = await placeAll(shop, file.orders)
  const badLines = [...file.badLines, ...refused].sort((a, b) => a.line - b.line)
  const settled = await settleAll(shop, placed).finally(() => {
    for (const { line, error } of badLines) printNotice(`line ${line}: ${error}`)
  })
  if (badLines.length > 0) process.exitCode = 1
  else if (placed.length === 0) printNotice(`${path} holds no orders`)

  const totals = await addUp(shop, settled)
  if (json) return printJson({ orders: placed.length, created, ...totals, badLines })
  const { levels, topUser } = totals
  const rows = {
    Orders: `${placed.length} (${created} new)`,
    Completed: totals.completed,
    Cancelled: totals.cancelled,
    Refunded: totals.refunded,
    'Awaiting payment': totals.awaitingPayment,
    Users: `${totals.users} (${levels.gold} gold, ${levels.silver} silver, ${levels.bronze} bronze)`,
    Points: totals.points,
    'Highest balance': topUser ? `${topUser.balance} (user ${topUser.id})` : '-',
    'Bad lines': badLines.length,
  }
  printTable(null, Object.entries(rows))
}
