// The record of manual actions. Each is written in the transaction that makes its change.

import { randomUUID } from 'node:crypto'
import type { ActedBy, Actor } from './act/types.ts'
import type { Filter, RecordedAction } from './read/row-types.ts'
import { type Queryable, selectOne } from './select.ts'
import type { Loss } from './stream/types.ts'
import type { Table } from './tables.ts'

/** SQL on an inbox row, for `parked_at` and `parked_reason`. Only an action ends a parking, so its record keeps that. */
export const PARKING = `case when status = 'parked' then coalesce(failed_at, received_at) end,
  case when status = 'parked' then parked_reason end`

/** SQL for the records `a` of the actions on a row `m`. */
export const ownActions = (table: Table) => `tandem.actions a
  where a.message_id = m.message_id and starts_with(a.action, '${table}.')
    ${table === 'inbox' ? 'and a.subscription = m.subscription' : ''}`

/** The latest of a message's actions, other than a look at it. */
export const latestChange = (actions: RecordedAction[]) =>
  actions.findLast(({ action }) => !action.endsWith('.reveal'))

/** As `ann (her note)`. */
export const whoAndWhy = ({ actor, note }: Pick<ActedBy, 'actor' | 'note'>) =>
  note ? `${actor} (${note})` : actor

/** The rows of one action on messages, which may take several commits. */
export class ActionRecord {
  readonly #id = randomUUID()

  constructor(
    private readonly table: Table,
    private readonly action: string,
    private readonly by: Actor,
    private readonly filter: Filter = {},
  ) {}

  /** Call it before the change. `first` says that no commit of this action has changed a message yet. */
  async record(tx: Queryable, positions: string[], first: boolean, subscription?: string): Promise<void> {
    const { table, action, by } = this
    const { ids, positions: _, ...conditions } = this.filter
    const ofInbox = table === 'inbox' ? `coalesce($8, subscription), ${PARKING}` : '$8::text, null, null'
    await tx.query(
      `insert into tandem.actions (actor, note, action, run, follows, batch, filter, message_id, correlation_id,
                                   subscription, parked_at, parked_reason)
       select $1, $2, $3, $4, not (leads and $5), case when leads then cardinality($7::bigint[]) end,
              case when leads and $5 then nullif($6::jsonb, '{}') end, message_id, correlation_id, ${ofInbox}
       from (select *, row_number() over (order by position) = 1 as leads from tandem.${table} where position = any ($7)) m`,
      [
        by.actor,
        by.note,
        action,
        by.actionId ?? this.#id,
        first,
        JSON.stringify(conditions),
        positions,
        subscription,
      ],
    )
  }
}

/** An action on something other than messages. One that changed nothing is recorded only to keep its note. */
export async function recordAction(
  tx: Queryable,
  action: string,
  { actor, note, actionId }: Actor,
  outcome: {
    changed: boolean
    subscription?: string | null
    what?: string | undefined
    follows?: boolean
    lost?: Loss | undefined
    /** The message that carries it out. */
    messageId?: string | undefined
  },
): Promise<void> {
  const { changed, subscription, what, follows = false, messageId, lost } = outcome
  if (!changed && !note) return
  await tx.query(
    `insert into tandem.actions (actor, note, action, subscription, batch, follows, run, message_id, lost)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
    [
      actor,
      [what, note].filter(Boolean).join(': ') || null,
      action,
      subscription,
      changed ? null : 0,
      follows,
      actionId,
      messageId,
      lost && JSON.stringify(lost),
    ],
  )
}

/** Every action is recorded, so a role that may not write the record, or a standby, can carry out none. */
export async function mayAct(db: Queryable): Promise<boolean> {
  const { may } = await selectOne<{ may: boolean }>(
    db,
    `select has_table_privilege('tandem.actions', 'insert') and not current_setting('transaction_read_only')::boolean as may`,
  )
  return may
}
