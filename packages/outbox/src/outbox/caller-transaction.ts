import type pg from 'pg'
import { linkToPg } from '../database/clients/pg.ts'
import { linkToPrisma, type PrismaTransaction } from '../database/clients/prisma.ts'
import { notInTransaction } from '../database/link.ts'
import type { Sender } from './transaction.ts'
import { Writer } from './writer.ts'

/** Beside the transactions of its own client, every Tandem takes Prisma's `tx`, and a pg client after BEGIN. */
export type CallerTransaction = PrismaTransaction | pg.ClientBase

/**
 * One writer for each transaction, so that calls made together lock their keys in one order. Refuses a client
 * that is in no transaction, where the message would commit without the caller's change.
 */
export function writerFor<Tx>({ db, writers, keyLockWaiters }: Sender<Tx>, given: unknown): Writer {
  const tx: object = Object(given)
  const known = writers.get(tx)
  if (known?.managed) return known.writer
  const link = db.linkTo?.(tx) ?? linkToPrisma(tx) ?? linkToPg(tx)
  if (!link) throw notInTransaction()
  const writer = known?.writer ?? new Writer(link, keyLockWaiters)
  writers.set(tx, { writer, managed: false })
  return writer
}
