import type { Rows, Sql } from '../../database/sql.ts'
import { requestDecision } from '../../held/transitions.ts'
import * as inbox from '../../inbox/operator.ts'
import * as outbox from '../../outbox/transitions.ts'
import type { ActionOf, Table } from '../tables.ts'

interface Transition {
  /** The owner's transition, for rows that are locked and that allow it. */
  apply(sql: Sql, rows: Rows): Promise<unknown>
  /**
   * Set where changing a row lets the next one with its key go on. A bulk action then starts from the
   * newest, so that no message runs which a later batch was to stop.
   */
  newestFirst?: true
  /** Its time grows with the size of the messages, so its batches are bounded by bytes too. */
  copiesPayloads?: true
}

export const changes: { [T in Table]: Record<ActionOf<T>, Transition> } = {
  outbox: {
    retry: { apply: outbox.retry },
    republish: { apply: outbox.republish },
    discard: { apply: outbox.discard, newestFirst: true },
  },
  inbox: {
    replay: { apply: inbox.replay },
    compensate: { apply: inbox.compensate, newestFirst: true },
    discard: { apply: inbox.discard, newestFirst: true },
  },
  held: {
    commit: { apply: (sql, rows) => requestDecision(sql, rows, 'commit'), copiesPayloads: true },
    rollback: { apply: (sql, rows) => requestDecision(sql, rows, 'rollback') },
  },
}
