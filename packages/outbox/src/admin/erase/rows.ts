// An erasure's statements on one database. Each takes the positions of the rows in its scope.

import { pgSql } from '../../database/sql.ts'
import { eraseDecided } from '../../held/transitions.ts'
import { eraseFinished } from '../../inbox/operator.ts'
import { eraseSent } from '../../outbox/transitions.ts'
import { type Queryable, select, selectOne } from '../select.ts'
import type { Positions } from './scope.ts'
import type { Erased, Unfinished } from './types.ts'

export const MAX_UNFINISHED = 100

const valuesOf = ({ outbox, held, inbox, sagas }: Positions) => [outbox, held, inbox, sagas]

/** The rows that still have their contents. */
export const countRows = (db: Queryable, positions: Positions) =>
  selectOne<Omit<Erased, 'database'>>(
    db,
    `select (select count(*) from tandem.outbox where position = any ($1) and erased_at is null)::integer as outbox,
       (select count(*) from tandem.held where position = any ($2) and erased_at is null)::integer as held,
       (select count(*) - count(erased_at) from tandem.inbox where position = any ($3))::integer as inbox,
       (select count(*) from tandem.sagas where position = any ($4) and start ? 'data')::integer as sagas`,
    valuesOf(positions),
  )

export const listUnfinished = (db: Queryable, positions: Positions) =>
  select<Omit<Unfinished, 'database'>>(
    db,
    `with o as materialized (select message_id, type, status from tandem.outbox where position = any ($1)),
       i as materialized (select message_id, type, status, subscription from tandem.inbox where position = any ($3))
     select 'outbox' as "table", message_id as id, type, 'not published yet' as state from o where status = 'pending'
     union all select 'held', message_id, type, status from tandem.held where position = any ($2) and decided_at is null
     union all select 'inbox', message_id, type, status || ' in ' || subscription collate "default"
       from i where status in ('pending', 'parked')
     union all select 'sagas', id, name collate "default", status from tandem.sagas where position = any ($4) and finished_at is null
     limit ${MAX_UNFINISHED}`,
    valuesOf(positions),
  )

export interface Owed {
  id: string
  type: string
  subscription: string
}

/** The published messages that a subscriber has not acknowledged. Receipts lag, so it may have them all the same. */
export const listOwed = (db: Queryable, { outbox }: Positions) =>
  select<Owed>(
    db,
    `with o as materialized (select message_id, type, published_at from tandem.outbox where position = any ($1) and erased_at is null)
     select message_id as id, type, subscriber as subscription from o join tandem.owed using (type)
     where published_at >= since and subscriber is not null`,
    [outbox],
  )

/** Those that a subscription of this database has yet to receive. */
export const listAwaited = (db: Queryable, owed: Owed[]) =>
  select<Omit<Unfinished, 'database'>>(
    db,
    `select 'inbox' as "table", id, type, 'on its way to ' || subscription as state
     from jsonb_to_recordset($1) o (id text, type text, subscription text)
     where (select o.type = any (types) from tandem.subscriptions where name = o.subscription)
       and (select true from tandem.inbox_messages m where m.message_id = o.id and m.subscription = o.subscription limit 1) is null
     limit ${MAX_UNFINISHED}`,
    [JSON.stringify(owed)],
  )

/** Leaves unfinished rows as they are. The others are locked, so none can be made to run or be sent meanwhile. */
export async function eraseRows(tx: Queryable, positions: Positions): Promise<void> {
  const { outbox, held, inbox, sagas } = positions
  const sql = pgSql(tx)
  const rows = (of: string[]) => of.map((position) => ({ position }))
  await eraseSent(sql, rows(outbox))
  await eraseDecided(sql, rows(held))
  await eraseFinished(sql, rows(inbox))
  await tx.query('select tandem.erase_edits()')
  await tx.query(
    `update tandem.sagas set start = start - 'data' - 'headers', progress = jsonb_set(progress, '{replies}', '[]')
     where position = any ($1) and status in ('completed', 'undone') and start ? 'data'`,
    [sagas],
  )
  await tx.query(
    `delete from tandem.saga_strays
     where (message_id, name) in (select message_id, subscription from tandem.inbox_messages where position = any ($1))`,
    [inbox],
  )
  // An operator may have selected messages by the text of their error. That is kept in the first row of the action.
  await tx.query(
    `update tandem.actions set filter = filter - 'error' - 'cause'
     where filter ?| '{error,cause}' and batch is not null and run = any (array(
       select run from tandem.actions where message_id = any (array(
         select message_id from tandem.outbox where position = any ($1)
         union select message_id from tandem.held where position = any ($2)
         union select message_id from tandem.inbox_messages where position = any ($3)))))`,
    [outbox, held, inbox],
  )
}
