import type pg from 'pg'
import type { Sql, TransactionSql } from 'postgres'
import { TandemError } from '../../errors.ts'
import { type Database, requirePool } from '../database.ts'
import { refuseEscapes } from '../escapes.ts'
import { isPostgres, postgresDriver } from './postgres-driver.ts'

/** For postgres.js. `pool` is a pg.Pool on the same database, for Tandem's own statements. */
export function fromPostgres<Types extends Record<string, unknown>, P extends pg.Pool = pg.Pool>(
  sql: Sql<Types>,
  pool: P,
): Database<TransactionSql<Types>, P, Sql<Types>> {
  const given: unknown = sql
  if (!isPostgres(given))
    throw new TandemError('invalid_option', 'fromPostgres needs the result of postgres(url)')
  const { joined, linkTo, transaction } = postgresDriver(given, sql, (tx) => tx)
  return {
    pool: refuseEscapes(requirePool(pool), sql),
    key: sql,
    joined: joined as never,
    linkTo,
    transaction: (_timeoutMs, work) => transaction((tx, link) => work(tx as never, link)),
  }
}
