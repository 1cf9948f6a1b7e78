import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Broker } from '../../broker/broker.ts'
import { describeError } from '../../runtime/describe-error.ts'
import { MARKER_TYPE } from '../../stream/link.ts'
import { type Queryable, select, selectOne } from '../select.ts'

const POLL_MS = 50
const RESEND_MS = 1_000
/** A subscriber that sends receipts is heard within this time. One that is not may be forbidden to. */
const RECEIPT_MS = 5_000

interface Way {
  outbox: Queryable
  inbox: Queryable
  subscription: string
  queue: string
}

/**
 * Sends a marker through a queue, and waits for intake to record it and for any resend. From then on, whatever
 * the broker had confirmed for that queue before this call is in the inbox, or lost. Throws if time runs out.
 */
export async function passMarker(broker: Broker, way: Way, timeoutMs: number) {
  const { queue, inbox } = way
  const awaitsResend = await watchResend(way)
  const messageId = randomUUID()
  const deadline = AbortSignal.timeout(timeoutMs)
  const send = () =>
    broker.session(deadline, async (session) => {
      const channel = await session.watch(session.connection.createConfirmChannel())
      channel.sendToQueue(queue, Buffer.alloc(0), { type: MARKER_TYPE, messageId, persistent: true })
      await session.reply(channel.waitForConfirms())
    })

  let obstacle = 'the broker did not answer'
  let passedAt: number | undefined
  for (let resendAt = 0; !deadline.aborted; await sleep(POLL_MS)) {
    // Again and again, because a broker that lost its data drops markers until the queue is declared anew.
    if (passedAt === undefined && performance.now() >= resendAt) {
      obstacle = await send().then(
        () => 'is its consumer running?',
        (error) => (deadline.aborted ? obstacle : describeError(error).error),
      )
      resendAt = performance.now() + RESEND_MS
    }
    const [passed] = await select(inbox, 'select from tandem.markers where id = $1', [messageId])
    if (!passed) continue
    passedAt ??= performance.now()
    if (!(await awaitsResend(performance.now() - passedAt))) return
  }
  if (passedAt !== undefined)
    throw new Error(`the consumer of ${queue} still waits for a resend after ${timeoutMs / 1000} s`)
  throw new Error(`no marker came through ${queue} within ${timeoutMs / 1000} s: ${obstacle}`)
}

/** A loss at the tail, or a restore, opens a gap only after the next receipt. Until then the cursor is just behind. */
async function watchResend({ outbox, inbox, subscription }: Way) {
  const { stream, owed } = await selectOne<{ stream: string; owed: string | null }>(
    outbox,
    `select id as stream, (select last_n::text from tandem.subscribers where name = $1) as owed from tandem.stream`,
    [subscription],
  )
  return async (sinceMarkerMs: number) => {
    const { gap, behind } = await selectOne<{ gap: boolean; behind: boolean }>(
      inbox,
      `select coalesce(state -> 'gap' <> 'null' and heard_at > now() - interval '1 day', false) as gap,
              coalesce((state #>> '{reached,0,n}')::bigint, 0) < $3 as behind
       from tandem.subscriptions s left join tandem.cursors c on c.subscription = s.name and c.stream = $2
       where s.name = $1`,
      [subscription, stream, owed ?? 0],
    )
    if (gap || !behind) return gap
    const relay = await selectOne<{ heard: boolean; active: boolean }>(
      outbox,
      `select heard_at > now() - interval '${RECEIPT_MS} ms' as heard,
              (select lease_until > now() from tandem.relay) as active
       from tandem.subscribers where name = $1`,
      [subscription],
    )
    return relay.heard || !relay.active || sinceMarkerMs < RECEIPT_MS
  }
}
