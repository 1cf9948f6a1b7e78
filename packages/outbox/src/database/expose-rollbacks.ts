import { transactionEnded } from './link.ts'
import type { PgConnection } from './pg-connection.ts'

/**
 * For the transactions that an application opens itself on `createPool`, where no guard stands. A rollback can
 * pass unnoticed in two ways: it is the answer to the COMMIT of a transaction whose error was swallowed, or it
 * is Prisma's timeout, after which the rest of a nested write would commit by itself.
 */
export function exposeRollbacks(connection: PgConnection): void {
  // Ahead of the connection's own listener, so its status is still the one before.
  connection.client.connection.prependListener('readyForQuery', ({ status }) => {
    if (status !== 'I' || connection.status === 'I' || connection.lastCommand !== 'ROLLBACK') return
    const answered = connection.active
    if (answered && /^\s*(commit|end)\b/i.test(`${answered.text}`)) {
      answered._canceledDueToError = connection.abortedBy
    }
    if (connection.followed) connection.hangUp(transactionEnded())
  })
}
