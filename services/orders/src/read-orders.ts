import { notFound } from '@tandem/service'
import { type PageRequest, readCursor, toPage } from '@tandem/shop'
import type { Order as OrderRow, OrderStatus, Prisma } from './generated/client.ts'
import { ORDER_ID, toOrder } from './order.ts'

const PAGE_BYTES = 2 ** 20

export async function findOrder(db: Prisma.TransactionClient, id: string): Promise<OrderRow> {
  const row = ORDER_ID.test(id) ? await db.order.findUnique({ where: { id } }) : null
  if (!row) throw notFound('order')
  return row
}

/** Ids are time-ordered, so they give both the order of the list and its cursor. */
export async function listOrders(
  db: Prisma.TransactionClient,
  { userId, status, limit, cursor }: PageRequest & { userId?: string; status?: OrderStatus },
  awaitRoom: (bytes: number) => Promise<void>,
) {
  const query = {
    where: { userId, status, id: { lt: readCursor(cursor, ORDER_ID) } },
    orderBy: { id: 'desc' },
  } as const
  const candidates = await db.order.findMany({ ...query, select: { id: true }, take: limit })
  const ids = candidates.map(({ id }) => id)
  const { count, bytes } = await measurePage(db, ids)
  await awaitRoom(bytes)
  const size = bytes < PAGE_BYTES ? limit : count
  const rows = await db.order.findMany({ ...query, take: size + 1 })
  return toPage(rows.map(toOrder), size, (order) => order.id)
}

/** How many of these orders a page takes, and the bytes of their items. It reads no further than that. */
async function measurePage(db: Prisma.TransactionClient, ids: string[]) {
  const [page = { count: 0, bytes: 0 }] = await db.$queryRaw<{ count: number; bytes: number }[]>`
    WITH RECURSIVE page (count, bytes) AS (
      SELECT 0, 0
      UNION ALL
      SELECT count + 1, bytes + octet_length(items::text) FROM page JOIN orders ON id = (${ids}::uuid[])[count + 1]
      WHERE bytes < ${PAGE_BYTES})
    SELECT count, bytes FROM page ORDER BY count DESC LIMIT 1`
  return page
}
