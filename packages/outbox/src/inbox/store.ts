// A worker's statements: receive, claim, finish and settle. An operator's are in operator.ts.

import { prepared } from '../database/own-pool.ts'
import { arrayOf, positionsOf, type Rows, type Sql } from '../database/sql.ts'
import { expiryOf } from './expiry.ts'
import type { RateLimit } from './subscription.ts'
import type { Arrival, Claimed, Past } from './types.ts'

export const MAX_CLAIM_BYTES = 2 ** 20

/** That of a message which has never run, as far as the inbox knows. */
export const NO_PAST: Past = {
  revision: 0,
  attempts: 0,
  runs: 0,
  outages: 0,
  outageMs: 0,
  deaths: 0,
  compensationReason: null,
  waiting: false,
  hasWaited: false,
  replayed: false,
  split: false,
  suspect: false,
  generation: undefined,
  rebuilding: false,
}

/** Who asks: one process's worker for one subscription. */
export interface Asker {
  sql: Sql
  subscription: string
  workerId: string
}

export const jsonOf = (arrivals: Arrival[]): string => `[${arrivals.map(({ json }) => json).join()}]`

const RECEIVE = prepared(
  'select case when tandem.move_cursors($1, $4, $5) then tandem.append_inbox($1, $2, $3) end as appended',
)

/**
 * Receive. A message that the inbox knows is dropped. The cursors move with it, from `before` to `after`.
 * Returns how many messages were new, or null, with nothing stored, if the cursors were not as `before`.
 */
export async function receive(
  sql: Sql,
  to: { name: string; ordered: boolean },
  arrivals: Arrival[],
  cursors: { before: object; after: object } = { before: {}, after: {} },
): Promise<number | null> {
  const firstCopies = new Map<string, Arrival>()
  for (const arrival of arrivals) {
    const identity = `${arrival.source}\0${arrival.message_id}`
    if (!firstCopies.has(identity)) firstCopies.set(identity, arrival)
  }
  const [row] = await sql<{ appended: number | null }>(
    RECEIVE,
    to.name,
    to.ordered,
    jsonOf([...firstCopies.values()]),
    JSON.stringify(cursors.before),
    JSON.stringify(cursors.after),
  )
  return row?.appended ?? null
}

/** How much a claim may take. */
export interface ClaimSize {
  lanes: number
  messages: number
  /** Messages of one lane. */
  depth: number
}

interface WorkerTurn extends ClaimSize {
  claim: number
  /** The earlier claims of which the worker still holds a lane. */
  openClaims: number[]
  handedBack: { name: string; splitThrough: string | undefined }[]
  /** As `tandem.note_successes` takes them. */
  successes: string | null
  /** As `tandem.claim_lanes` takes them. */
  queues: string
  /** `unspent` are the messages whose runs may yet begin. */
  rateLimit: (RateLimit & { unspent: Rows }) | undefined
}

export interface ClaimedLane {
  name: string
  queue: string
  dueMs: number
  /** Those that may run now, in order. */
  messages: Claimed[]
}

type ClaimRow = Omit<Claimed, 'data' | 'past'> & {
  now_ms: number
  lane: string | null
  queue: string
  due_ms: number
  data: string | null
  past: Partial<Past> | null
}

const INSTANCE = `tandem.table_instance('tandem.inbox_messages') as instance`
const HAND_BACK = `tandem.hand_back($1, $2, $3, array(select jsonb_array_elements_text($4)), $5, $6, $7)`
const claimUpTo = (lanes: string) => `
  select date_part('epoch', now()) * 1000 as now_ms, settled.instance, claimed.*
  from (select ${HAND_BACK}, ${lanes} as lanes, ${INSTANCE} offset 0) settled
    left join lateral tandem.claim_lanes($1, $2, $3, $8, $9, settled.lanes, $11, $12, ${MAX_CLAIM_BYTES}) claimed on true`

const TURN = prepared(claimUpTo('$10::integer'))
const TURN_WITH_PERMITS = `
  with turn as materialized (${claimUpTo('least($10, tandem.free_permits($1, $2, $3, $13, $14, $15))')}),
  taken as (
    insert into tandem.inbox_permits (subscription, worker, claim, position)
    select $1, $2, $3, position::bigint from turn where data is not null)
  select * from turn`

/** Settle and claim, in one statement. `nowMs` is the database's time. */
export async function takeTurn({ sql, subscription, workerId }: Asker, turn: WorkerTurn) {
  const { handedBack, rateLimit } = turn
  const splits = handedBack.filter((lane) => lane.splitThrough).map((lane) => [lane.name, lane.splitThrough])
  const rows = await sql<ClaimRow>(
    rateLimit ? TURN_WITH_PERMITS : TURN,
    subscription,
    workerId,
    turn.claim,
    JSON.stringify(handedBack.map(({ name }) => name)),
    splits.length > 0 ? JSON.stringify(Object.fromEntries(splits)) : null,
    turn.successes,
    rateLimit !== undefined, // A crash of the database must not give permits back.
    arrayOf(turn.openClaims),
    turn.queues,
    turn.lanes,
    turn.messages,
    turn.depth,
    ...(rateLimit ? [positionsOf(rateLimit.unspent), rateLimit.max, rateLimit.perMs] : []),
  )

  const lanes: ClaimedLane[] = []
  let lane: ClaimedLane | undefined
  let stopped = false
  let bytes = 0
  for (const row of rows) {
    if (row.lane === null) break
    if (row.lane !== lane?.name) {
      lane = { name: row.lane, queue: row.queue, dueMs: row.due_ms, messages: [] }
      lanes.push(lane)
      stopped = false
    }
    stopped ||= row.data === null
    if (stopped) continue
    row.past = row.past ? { ...NO_PAST, ...row.past } : NO_PAST
    if (row.headers !== null) row.expiresAt = expiryOf(row as Claimed, row.now_ms)
    lane.messages.push(row as Claimed)
    bytes += row.size_bytes
  }
  return { lanes, bytes, nowMs: (rows[0] as ClaimRow).now_ms }
}

/** From here on, a death of this process counts against the message. Says whether the worker still has its lane. */
export async function announceRun({ sql, subscription, workerId }: Asker, lane: string, message: Claimed) {
  const held = await sql(
    `update tandem.inbox_lanes set begun = $4 where name = $3 and subscription = $1 and worker = $2
     returning set_config('synchronous_commit', 'off', true)`,
    subscription,
    workerId,
    lane,
    message.position,
  )
  return held.length === 1
}

/**
 * Finish: the last statement of a handler's transaction, which fails if a message has an outcome already, or was
 * claimed before a restore or a rebuild. It shares a round trip with the COMMIT, so it can take no bound values.
 * Inlining is safe: they are numbers, and a subscription's name has no quotes. `ran` also has those of a batch that failed.
 */
export function finishing(subscription: string, messages: Claimed[], ran = messages): string | undefined {
  const [first] = ran
  if (!first) return undefined
  const { compensationReason, generation } = first.past
  let inTime = ` where tandem.require_instance(${[...new Set(ran.map(({ instance }) => instance))]})`
  if (generation !== undefined) inTime += ` and tandem.require_generation('${subscription}', ${generation})`
  if (messages.length === 0) return `select${inTime}`
  if (compensationReason !== null) return `select tandem.finish_compensation(${first.position})${inTime}`
  return `select tandem.finish_messages('${subscription}', '${positionsOf(messages)}')${inTime}`
}

/** Takes a message over into the inbox's present instance, if it is still its lane's first there. Says whether it is. */
export async function carryOver({ sql, subscription }: Asker, message: Claimed) {
  const { position, source, message_id } = message
  const [found] = await sql<{ instance: number }>(
    `select ${INSTANCE} where tandem.is_next($1, $2, $3, $4)`,
    position,
    subscription,
    source,
    message_id,
  )
  if (found) message.instance = found.instance
  return found !== undefined
}

/** After a probe's success. Gives the fuse's cause, if it was still blown. */
export async function closeFuse({ sql }: Asker, probe: Claimed): Promise<string | undefined> {
  const [closed] = await sql<{ cause: string }>(
    `with probe as (update tandem.inbox_troubles set waiting = false where position = $1 returning fuse_id)
     update tandem.fuses set blown_at = null, closed_at = clock_timestamp(), releasing = true
     where id = (select fuse_id from probe) and blown_at is not null
     returning cause`,
    probe.position,
  )
  return closed?.cause
}

interface Tended {
  /** How many messages became due: a probe of each blown fuse, and those that no longer have to wait. */
  due: number
  /** The messages that no live process knew, and what became of each. */
  unknown: (Pick<Claimed, 'message_id' | 'type' | 'key' | 'sent_at_ms'> & {
    change: 'waits' | 'due' | 'parked'
    error: string
  })[]
}

/** For the messages that wait for a release. `justStarted` says that this process may be that release. With no `unknownWaitMs`, it tends only the fuses. */
export async function tend(
  { sql, subscription, workerId }: Asker,
  process: { known: Record<string, number>; justStarted: boolean; unknownWaitMs: number | null },
): Promise<Tended> {
  const known = JSON.stringify(process.known)
  const [tended] = await sql<Tended>(
    `select tandem.retry_parked($1, $3) + tandem.tend_fuses($1, $2, $3, $4) as due,
            (select coalesce(json_agg(u), '[]') from tandem.tend_unknown($1, $2, $5) u where $5 is not null) as unknown`,
    subscription,
    known,
    workerId,
    process.justStarted,
    process.unknownWaitMs,
  )
  return tended as Tended
}
