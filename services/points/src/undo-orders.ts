import type { OrderRefunded } from '@tandem/contracts'
import { type BatchContext, type DataOf, type Message, Unavailable } from '@tandem/outbox'
import type { Prisma } from './generated/client.ts'
import { type Entry, lockAccounts, writeEntries } from './ledger.ts'

type Refunded = DataOf<typeof OrderRefunded>

/** Undoes each refunded order's entry, even for a frozen user and even below zero. */
export async function undoOrders(
  messages: readonly Message<Refunded>[],
  { tx, fail }: BatchContext<Prisma.TransactionClient>,
): Promise<void> {
  const ofUsers: Entry[] = []
  const ofStrangers: Entry[] = []
  for (const [message, { status, points, earned, refunded }] of await lockAccounts(tx, messages)) {
    if (refunded) continue
    const { userId, orderId } = message.data
    // With nothing to undo the entry is 0. It is still written, because it bars the order from earning later.
    const entry = { userId, orderId, points: -(points ?? 0n), earned: -(earned ?? 0n) }
    if (status === 'busy') fail(message, new Unavailable("The user's row is locked"))
    else if (status === 'absent') ofStrangers.push(entry)
    else ofUsers.push(entry)
  }

  await writeEntries(tx, 'refund', ofUsers)
  // A refund alone does not bring a user into being.
  if (ofStrangers.length > 0) {
    await tx.ledgerEntry.createMany({
      data: ofStrangers.map((entry) => ({ ...entry, kind: 'refund', balanceAfter: 0 })),
    })
  }
}
