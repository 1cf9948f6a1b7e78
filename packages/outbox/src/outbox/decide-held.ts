import type { Sql } from '../database/database.ts'
import { attributeProblem } from '../events/storable.ts'
import type { StoredAttributes } from '../events/stored-message.ts'
import type { Decider, Decision, DecisionResult } from './check-back.ts'

export interface HeldRow extends StoredAttributes {
  data: unknown
  created_at_ms: number
}

export const HELD_COLUMNS = `message_id, type, key, data, subject, correlation_id, causation_id, traceparent,
  date_part('epoch', created_at) * 1000 as created_at_ms`

/** Decides a held message. `prepared` is set when this call decided one whose owner must now follow. */
export async function decideHeld(
  sql: Sql,
  id: string,
  decision: Decision,
  by: Decider,
): Promise<DecisionResult & { prepared?: HeldRow | undefined }> {
  if (attributeProblem('id', id, 255)) return { outcome: 'not_found' }
  const [result] = await sql<DecisionResult>(
    'select tandem.decide_held($1, $2, $3) as outcome',
    id,
    decision,
    by,
  )
  if (result?.outcome !== 'decided') return result ?? { outcome: 'not_found' }
  const [prepared] = await sql<HeldRow>(
    `select ${HELD_COLUMNS} from tandem.held where message_id = $1 and deliver_at is null`,
    id,
  )
  return { outcome: 'decided', prepared }
}
