// The usual way to write an outbox with Prisma: one interactive transaction for each request.
import { PrismaPg } from '@prisma/adapter-pg'
import { PrismaClient } from '../../../../services/orders/dist/generated/client.js'
import { readInput } from './input.ts'
import { placed, serveOrders } from './orders-api.ts'

const { databaseUrl, port } = readInput<{ databaseUrl: string; port: number }>()
const prisma = new PrismaClient({ adapter: new PrismaPg({ connectionString: databaseUrl }) })

await serveOrders(port, (draft) =>
  prisma.$transaction(async (tx) => {
    const { id, userId, total, createdAt } = draft
    await tx.order.create({
      data: {
        ...draft,
        currency: 'USD',
        redeemPoints: 0,
        amountDue: total,
        payment: 'paid',
        status: 'placed',
        paidAt: createdAt,
      },
      select: { id: true },
    })
    await tx.$executeRaw`
      select tandem.enqueue('order.placed', ${userId}, ${JSON.stringify(placed(draft))}::jsonb, ${id}::text, ${id}, ${id})`
  }),
)
