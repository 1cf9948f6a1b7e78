import { latestChange } from '../record.ts'
import type { Table } from '../tables.ts'
import { type Conversation, placeOf, type Traced } from './read-conversation.ts'
import type { Ending } from './types.ts'

export function listEndings(here: Conversation): Ending[] {
  const endingsOf = (table: Table, rows: Traced<Table>[]) =>
    rows.flatMap((row): Ending[] => {
      const { status, lastError, key, correlationId, allowed } = row
      if (
        status !== 'compensated' &&
        status !== 'discarded' &&
        status !== 'expired' &&
        status !== 'rolled_back'
      )
        return []
      return [
        {
          ...placeOf(here, table, row),
          status,
          why: whyOf(row),
          final: allowed.length === 0,
          key,
          correlationId,
          lastError,
        },
      ]
    })
  return [
    ...endingsOf('held', here.held),
    ...endingsOf('outbox', here.outbox),
    ...endingsOf('inbox', here.inbox),
  ]
}

function whyOf(row: Traced<Table>): string {
  const by = 'decidedBy' in row ? row.decidedBy : 'compensationReason' in row ? row.compensationReason : null
  if (row.status === 'discarded' || by === 'operator') {
    const { actor = 'an operator', note } = latestChange(row.actions) ?? {}
    return `${actor} asked for it${note ? ` (${note})` : ''}`
  }
  if ('decidedBy' in row && by === 'replacement') return 'a newer message replaced it'
  if ('decidedBy' in row) return by === 'check' ? 'its check-back said so' : 'its service asked for it'
  if (row.status === 'expired' || by === 'expired') return 'its time ran out'
  return by === 'retries_exhausted' ? 'its retries ran out' : `its handler rejected it (${by})`
}
