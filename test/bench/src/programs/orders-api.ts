import { fastify } from 'fastify'

export interface Draft {
  id: string
  idempotencyKey: string
  userId: string
  items: { sku: string; quantity: number; unitPrice: number }[]
  total: number
  createdAt: Date
}

/** The data of the order's `order.placed`. */
export const placed = ({ id, userId, total }: Draft) => ({
  orderId: id,
  userId,
  currency: 'USD',
  amountDue: total,
  redeemPoints: 0,
})

/** A UUID that starts with the time, as the orders service's do, so that indexes grow at one end. */
export function newId(): string {
  const time = Date.now().toString(16).padStart(12, '0')
  return `${time.slice(0, 8)}-${time.slice(8)}-7${crypto.randomUUID().slice(15)}`
}

/** POST /orders for the other sides: bare Fastify, spared the service's validation, metrics and guards. */
export async function serveOrders(port: number, store: (draft: Draft) => Promise<unknown>): Promise<void> {
  const app = fastify()
  app.get('/readyz', () => 'ready')
  app.post<{ Body: Pick<Draft, 'userId' | 'items'> }>('/orders', async ({ body, headers }, reply) => {
    const total = body.items.reduce((sum, item) => sum + item.quantity * item.unitPrice, 0)
    const draft = {
      ...body,
      id: newId(),
      idempotencyKey: String(headers['idempotency-key']),
      total,
      createdAt: new Date(),
    }
    await store(draft)
    reply.code(201).header('location', `/orders/${draft.id}`)
    return { ...draft, status: 'placed' }
  })
  await app.listen({ host: '127.0.0.1', port })
}
