import { PrismaPg } from '@prisma/adapter-pg'
import { createPool, createTandem, type DataOf, fromPrisma } from '@tandem/outbox'
import { TransferReturned, TransferSent } from './events.ts'
import { PrismaClient } from './generated/client.ts'
import { broker, databaseUrls } from './settings.ts'

export function northBank() {
  const pool = createPool(databaseUrls.north)
  const prisma = new PrismaClient({ adapter: new PrismaPg(pool) })
  const tandem = createTandem({ db: fromPrisma(prisma, pool), source: 'north', relay: true, ...broker })

  const send = (transfer: DataOf<typeof TransferSent>) =>
    tandem.transaction(async (tx, { enqueue }) => {
      // With the transfer's id as the message's, sending it again after a crash changes nothing.
      const { duplicate } = await enqueue(TransferSent, transfer, { id: transfer.id })
      if (duplicate) return
      await tx.account.update({
        where: { id: transfer.from },
        data: { cents: { decrement: transfer.cents } },
      })
      await tx.transfer.create({ data: transfer })
    })

  tandem.subscription('north').on(TransferReturned, {
    async handle({ data }, { tx }) {
      await tx.account.update({ where: { id: data.from }, data: { cents: { increment: data.cents } } })
      await tx.transfer.update({ where: { id: data.id }, data: { refunded: true } })
    },
  })

  return { pool, tandem, send }
}
