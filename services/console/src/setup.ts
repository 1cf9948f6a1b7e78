import type { actions, statuses } from '@tandem/outbox/admin'

/** What the page must know before it can show anything. It needs no database. */
export interface Setup {
  databases: string[]
  statuses: typeof statuses
  actions: typeof actions
}
