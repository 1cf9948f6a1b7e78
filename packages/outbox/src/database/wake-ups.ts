import { setTimeout as sleep } from 'node:timers/promises'
import type pg from 'pg'
import type { Logger } from '../runtime/logger.ts'
import { Loop, WHEN_WOKEN } from '../runtime/loop.ts'
import { pause } from '../runtime/time.ts'
import type { Pool } from './pool.ts'

// Wake-ups only shorten the wait for the next poll. Any of them may be lost.
const CHANNEL = 'tandem'
const GAP_PER_MESSAGE_MS = 2
const MAX_GAP_MS = 160

type Topic = 'outbox' | 'inbox' | 'held'

/**
 * Returns a function to call after a commit. NOTIFY inside the business transaction would make all
 * commits queue for one lock. The first call notifies at once. The gap before the next grows with the
 * messages announced, so a trickle is never delayed, and a flood goes through every hop in large batches.
 * Messages that come out of a `backlog` have waited already, and get the longest gap. `wakeHere` says whether it
 * has woken the active relay, in this process.
 */
export function createRelayWaker(
  pool: pg.Pool,
  wakeHere: () => boolean,
): (messages: number, backlog?: boolean) => void {
  let unannounced = 0
  let sending = false
  const send = async () => {
    sending = true
    while (unannounced > 0 && !pool.ending) {
      const gap = sleep(Math.min(unannounced * GAP_PER_MESSAGE_MS, MAX_GAP_MS))
      unannounced = 0
      await Promise.all([gap, wakeHere() || pool.query(`notify ${CHANNEL}, 'outbox'`).catch(() => {})])
    }
    sending = false
  }
  return (messages, backlog) => {
    unannounced += backlog && messages > 0 ? MAX_GAP_MS / GAP_PER_MESSAGE_MS : messages
    if (unannounced > 0 && !sending) void send()
  }
}

/** Listens on a connection of its own. Behind a pooler, where LISTEN does not work, it does nothing. */
export function createListener(pool: Pool, logger: Logger, wake: Partial<Record<Topic, () => void>>): Loop {
  const pass = async (stopping: AbortSignal) => {
    const own = pool.dedicated()
    const client = await own.connect()
    try {
      if (own.behindPooler) return
      client.on('notification', ({ payload }) => {
        if (payload && Object.hasOwn(wake, payload)) wake[payload as Topic]?.()
      })
      while (!stopping.aborted) {
        // Repeating LISTEN changes nothing, but it exposes a connection that has gone silent.
        await client.query(`listen ${CHANNEL}`)
        await pause(3000, stopping)
      }
    } finally {
      client.release(true)
    }
  }
  return new Loop({ duty: 'listen', logger, everyMs: WHEN_WOKEN, pass })
}
