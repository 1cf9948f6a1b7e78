import { isDeepStrictEqual } from 'node:util'
import { MAX_AMOUNT, OrderPlaced } from '@tandem/contracts'
import type { Tandem } from '@tandem/outbox'
import { invalid, Problem } from '@tandem/service'
import { v7 as uuidv7 } from 'uuid'
import type { Order as OrderRow, Payment, Prisma } from './generated/client.ts'
import { groupCommit } from './group-commit.ts'
import { type NewOrder, type Order, toOrder } from './order.ts'
import type { Settings } from './settings.ts'

interface Placement {
  order: Order
  payment: Payment
  idempotencyKey: string | undefined
  traceparent: string | undefined
}

export function createPlaceOrder(tandem: Tandem<Prisma.TransactionClient>, settings: Settings) {
  const store = groupCommit({
    commit: (placements: Placement[], lockTimeoutMs) => storeOrders(tandem, placements, lockTimeoutMs),
    keyOf: ({ order }) => order.userId,
    sizeOf: ({ order }) => 10 + order.items.length,
    maxSize: 5000,
    maxWaitMs: settings.REQUEST_TIMEOUT_MS,
  })

  return async (request: NewOrder, idempotencyKey?: string, traceparent?: string) => {
    const order = draftOrder(request, settings.CURRENCY)
    const earlier = await store({ order, payment: request.payment, idempotencyKey, traceparent })
    if (!earlier) return { order, replayed: false }
    if (hasContent(earlier, request)) return { order: toOrder(earlier), replayed: true }
    throw new Problem(
      422,
      'idempotency_key_reused',
      'Idempotency-Key was used for another order',
      'Idempotency-Key',
    )
  }
}

/**
 * The outbox pattern: the orders and their messages commit together or not at all.
 * Gives, for each placement, the earlier order that holds its idempotency key, if there is one.
 */
function storeOrders(
  tandem: Tandem<Prisma.TransactionClient>,
  placements: Placement[],
  lockTimeoutMs: number,
) {
  return tandem.transaction(
    async (tx, { enqueue, prepare }) => {
      const inserted = await insertOrders(tx, placements)
      const fresh = placements.filter(({ order }) => inserted.has(order.id))
      const repeats = placements.filter(({ order }) => !inserted.has(order.id))
      const earlier = await findByKeys(
        tx,
        repeats.flatMap(({ idempotencyKey }) => idempotencyKey ?? []),
      )

      // Last, because it locks each user's key until the commit. Calls made together become one statement.
      await Promise.all(
        fresh.map(({ order: { id, userId, currency, amountDue, redeemPoints }, payment, traceparent }) => {
          const send = payment === 'paid' ? enqueue : prepare
          return send(
            OrderPlaced,
            { orderId: id, userId, currency, amountDue, redeemPoints },
            { id, traceparent },
          )
        }),
      )

      return placements.map(({ order, idempotencyKey }) => {
        if (inserted.has(order.id)) return undefined
        const holder = earlier.get(idempotencyKey)
        if (!holder) throw new Error(`Order ${order.id} was neither inserted nor found`)
        return holder
      })
    },
    { lockTimeoutMs },
  )
}

function draftOrder({ userId, items, redeemPoints, payment }: NewOrder, currency: string): Order {
  const total = items.reduce((sum, item) => sum + item.quantity * item.unitPrice, 0)
  if (total > MAX_AMOUNT) throw invalid('items', `must add up to a total of at most ${MAX_AMOUNT}`)
  if (redeemPoints > total) throw invalid('redeemPoints', `must be at most the total, ${total}`)
  const id = uuidv7() // in order even within one millisecond
  // The id's own timestamp, so that a list sorted by id is sorted by time.
  const now = new Date(Number.parseInt(id.slice(0, 8) + id.slice(9, 13), 16)).toISOString()
  return {
    id,
    userId,
    items,
    currency,
    total,
    redeemPoints,
    amountDue: total - redeemPoints,
    status: payment === 'paid' ? 'placed' : 'awaiting_payment',
    pointsEarned: null,
    cancelReason: null,
    createdAt: now,
    updatedAt: now,
  }
}

/**
 * Gives the ids inserted. A key that another transaction is inserting makes this wait for its outcome;
 * taking the keys in sorted order keeps two such transactions from waiting for each other.
 */
async function insertOrders(tx: Prisma.TransactionClient, placements: Placement[]): Promise<Set<string>> {
  const rows = placements.map(({ order, payment, idempotencyKey }) => ({ ...order, payment, idempotencyKey }))
  const inserted = await tx.$queryRaw<{ id: string }[]>`
    INSERT INTO orders (id, idempotency_key, user_id, items, currency, total, redeem_points, amount_due,
                        payment, status, paid_at, created_at, updated_at)
    SELECT id, "idempotencyKey", "userId", items, currency, total, "redeemPoints", "amountDue",
           payment, status, CASE payment WHEN 'paid' THEN "createdAt" END, "createdAt", "createdAt"
    FROM jsonb_to_recordset(${JSON.stringify(rows)}::jsonb) AS draft (
      id uuid, "idempotencyKey" text, "userId" text, items jsonb, currency text, total bigint, "redeemPoints" bigint,
      "amountDue" bigint, payment payment, status order_status, "createdAt" timestamptz)
    ORDER BY "idempotencyKey" COLLATE "C", id
    ON CONFLICT (idempotency_key) DO NOTHING
    RETURNING id::text`
  return new Set(inserted.map(({ id }) => id))
}

async function findByKeys(tx: Prisma.TransactionClient, keys: string[]): Promise<Map<unknown, OrderRow>> {
  const rows = keys.length > 0 ? await tx.order.findMany({ where: { idempotencyKey: { in: keys } } }) : []
  return new Map(rows.map((row) => [row.idempotencyKey, row]))
}

function hasContent(row: OrderRow, request: NewOrder): boolean {
  const stored = {
    userId: row.userId,
    items: row.items,
    redeemPoints: Number(row.redeemPoints),
    payment: row.payment,
  }
  // Through JSON, as the stored items went: it turns -0 into 0.
  return isDeepStrictEqual(stored, JSON.parse(JSON.stringify(request)))
}
