import { sqlState } from '../database/faults.ts'
import { TandemError } from '../errors.ts'
import { causesOf, describeError } from '../runtime/describe-error.ts'

/** Raised by sql/outbox/refuse_reused_ids.sql. */
const ID_CONFLICT = '23T01'

/** Gives the server's refusal of a reused id its code, whichever client has wrapped it. Other errors pass. */
export function explainIdConflict(thrown: unknown): unknown {
  const causes = causesOf(thrown)
  if (sqlState(thrown) !== ID_CONFLICT || causes.some((error) => error instanceof TandemError)) return thrown
  return new TandemError('id_conflict', describeError(causes.at(-1)).error, { cause: thrown })
}
