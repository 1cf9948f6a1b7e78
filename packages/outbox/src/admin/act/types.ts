import type { StatusOf, Table } from '../tables.ts'

export interface Actor {
  actor: string
  note?: string
  /** A new UUID, by which `history` finds the action. It settles whether one whose answer was lost took place. */
  actionId?: string
}

/** Who brought a state about, why and when. */
export interface ActedBy {
  actor: string
  note: string | null
  at: string
}

export interface ActOptions extends Actor {
  /** Count, and change nothing. */
  dryRun?: boolean
  /** From a dry run. The action then changes none but the rows that the dry run would have, and that are still as it found them. */
  preview?: string
}

export interface Sampled {
  messageId: string
  type: string
  key: string | null
  correlationId: string | null
  status: StatusOf<Table>
  lastError: string | null
}

export interface ActResult {
  dryRun: boolean
  matched: number
  /** Rows changed, or in a dry run, rows that would be. */
  changed: number
  /** The rest, by reason, each with up to 10 of its message ids. */
  refused: { reason: string; count: number; messageIds: string[] }[]
  /** Stands for the rows to be changed. Pass it with the confirmation. */
  preview: string
  /** Their event types. */
  types: string[]
  /** The oldest five of them. */
  sample: Sampled[]
}
