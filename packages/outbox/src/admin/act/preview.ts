// A preview names the very rows that a dry run found, and the state of each, so that the action which confirms it can
// touch no other, and none that has changed since. It is the gaps between their positions, with those states, deflated.
// So the server remembers nothing, and a million rows fit a request.

import { deflateRawSync, inflateRawSync } from 'node:zlib'
import { invalid, MAX_POSITION } from '../check-input.ts'
import { ownActions } from '../record.ts'
import { statuses, type Table } from '../tables.ts'

const MAX_LIST_BYTES = 64 * 2 ** 20

/**
 * SQL for the state of a row `m`, as a small number: its status, and how often operators have acted on it. So a
 * message that was edited and parked again has changed, while one that has only failed once more has not.
 */
export const stateOf = (table: Table) => `(
  array_position('{${statuses[table]}}'::text[], m.status::text)
    + 10 * (select count(*) from ${ownActions(table)} and a.action <> '${table}.reveal'))::integer`

/** SQL for the `position` and `state` of `rows`, as the text that `toPreview` takes. */
export const listOf = (rows: string) => `(
  select coalesce(string_agg(gap || ':' || state, ',' order by position), '')
  from (select position, state, position - lag(position, 1, 0::bigint) over (order by position) as gap from ${rows}) gaps)`

export const toPreview = (list: string): string => deflateRawSync(list).toString('base64url')

/** The rows of a preview, oldest first. */
export interface Previewed {
  positions: BigInt64Array
  states: Uint32Array
}

export function readPreview(preview: unknown): Previewed {
  try {
    const list = inflateRawSync(Buffer.from(preview as string, 'base64url'), {
      maxOutputLength: MAX_LIST_BYTES,
    })
    const rows = list.length === 0 ? [] : list.toString().split(',')
    const states = new Uint32Array(rows.length)
    let position = 0n
    const positions = BigInt64Array.from(rows, (row, at) => {
      const [, gap, state] = /^(\d{1,19}):(\d{1,9})$/.exec(row) as RegExpExecArray
      states[at] = Number(state)
      position += BigInt(gap as string)
      if (position > MAX_POSITION) throw new RangeError()
      return position
    })
    return { positions, states }
  } catch {
    return invalid('preview must come from a dry run')
  }
}

/** Rows per transaction: workers and the relay never wait long for an operator's locks. */
const BATCH_ROWS = 1_000

/** Each batch maps a row's position to the state in which it was shown. */
export function* batchesOf(
  { positions, states }: Previewed,
  newestFirst = false,
): Generator<Map<string, number>> {
  for (let done = 0; done < positions.length; done += BATCH_ROWS) {
    const batch = new Map<string, number>()
    for (let turn = done; turn < Math.min(done + BATCH_ROWS, positions.length); turn++) {
      const at = newestFirst ? positions.length - 1 - turn : turn
      batch.set(String(positions[at]), states[at] as number)
    }
    yield batch
  }
}
