// What `tandem.transaction`, `tandem.enqueue` and `tandem.cancel` do when they are called inside a transaction of Tandem's.

import { notInTransaction, transactionEnded } from '../database/link.ts'
import { nest } from '../database/savepoint.ts'
import { outboxOf, type Scope, scopeOf } from '../database/scope.ts'
import type { Outbox, TransactionOptions } from './types.ts'

/** The scope to join, if any. What is left of a failed transaction may not begin another, and so commit its rest. */
function scopeToJoin<Tx>(key: object): Scope<Tx> | undefined {
  const scope = scopeOf<Tx>(key)
  if (scope?.holds && !scope.joinable) throw transactionEnded()
  return scope?.joinable
}

/** Runs `work` in a savepoint, within the limits of the transaction around it. Undefined if there is none. */
export function nestInScope<Tx, T>(
  key: object,
  work: (tx: Tx, outbox: Outbox) => Promise<T>,
  { isolationLevel }: TransactionOptions,
): Promise<T> | undefined {
  const scope = scopeToJoin<Tx>(key)
  return scope && nest(scope, () => work(scope.tx, outboxOf(key) as Outbox), isolationLevel)
}

/** A handler that has no transaction has these two, and no scope. */
export function inScope<Name extends 'enqueue' | 'cancel'>(key: object, name: Name): Outbox[Name] {
  const found = (scopeToJoin(key) || !scopeOf(key)) && outboxOf(key)?.[name]
  if (!found) throw notInTransaction(name)
  return found as Outbox[Name]
}
