import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Broker } from '../../broker/broker.ts'
import { MARKER_TYPE } from '../../inbox/intake.ts'
import { describeError } from '../../runtime/describe-error.ts'
import { type Queryable, select } from '../select.ts'

const POLL_MS = 50
const RESEND_MS = 1_000

/**
 * Sends a marker through a queue and waits for intake to record it. From then on, whatever the broker
 * had confirmed for that queue before this call is in the inbox, or lost. Throws if it does not arrive.
 */
export async function passMarker(broker: Broker, queue: string, inbox: Queryable, timeoutMs: number) {
  const messageId = randomUUID()
  const deadline = AbortSignal.timeout(timeoutMs)
  const send = () =>
    broker.session(deadline, async (session) => {
      const channel = await session.watch(session.connection.createConfirmChannel())
      channel.sendToQueue(queue, Buffer.alloc(0), { type: MARKER_TYPE, messageId, persistent: true })
      await session.reply(channel.waitForConfirms())
    })

  let obstacle = 'the broker did not answer'
  for (let resendAt = 0; !deadline.aborted; await sleep(POLL_MS)) {
    // Again and again, because a broker that lost its data drops markers until the queue is declared anew.
    if (Date.now() >= resendAt) {
      obstacle = await send().then(
        () => 'is its consumer running?',
        (error) => (deadline.aborted ? obstacle : describeError(error).error),
      )
      resendAt = Date.now() + RESEND_MS
    }
    if ((await select(inbox, 'select from tandem.markers where id = $1', [messageId])).length > 0) return
  }
  throw new Error(`no marker came through ${queue} within ${timeoutMs / 1000} s: ${obstacle}`)
}
