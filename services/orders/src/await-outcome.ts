import type { Tandem } from '@tandem/outbox'
import type { Reply } from '@tandem/service'
import { PointsApplied, PointsFailed } from '@tandem/shop/events'
import type { Prisma, PrismaClient } from './generated/client.ts'
import { type Order, toOrder } from './order.ts'
import { findOrder } from './read-orders.ts'

export const MAX_WAIT_SECONDS = 30

/** The `wait` of a Prefer header, or 0. As RFC 7240 says, the first one counts, and what makes no sense is ignored. */
function readWaitSeconds(prefer = ''): number {
  const preferences = prefer.match(/(?:"(?:[^"\\]|\\.)*"?|[^,"])+/g) ?? []
  const wait = preferences.find((preference) => /^\s*wait\s*(?:[=;]|$)/i.test(preference))
  const [, , seconds = 0] = /^\s*wait\s*=\s*("?)(\d+)\1\s*(?:;|$)/i.exec(wait ?? '') ?? []
  return Math.min(Number(seconds), MAX_WAIT_SECONDS)
}

/** Gives the order once the points service has answered, if the request prefers to wait for that. */
export function createAwaitOutcome(prisma: PrismaClient, tandem: Tandem<Prisma.TransactionClient>) {
  return async (order: Order, prefer: string | undefined, reply: Reply): Promise<Order> => {
    const seconds = readWaitSeconds(prefer)
    if (seconds === 0) return order
    reply.header('preference-applied', `wait=${seconds}`)
    if (order.status !== 'placed') return order
    const timeoutMs = seconds * 1000
    reply.request.extendDeadline(timeoutMs)
    const gone = new AbortController()
    reply.raw.once('close', () => gone.abort())
    try {
      const { signal } = gone
      await tandem.waitFor([PointsApplied, PointsFailed], { correlationId: order.id, timeoutMs, signal })
      return toOrder(await findOrder(prisma, order.id))
    } catch {
      // The time is up, the process is stopping, or the database is away. The order has been placed all the same.
      return order
    }
  }
}
