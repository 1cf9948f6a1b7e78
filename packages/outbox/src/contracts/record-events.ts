// Each process writes down how it defines the events that it sends and handles, for `tandem events` and `tandem check`.
// No message depends on this record, so it is written in the background, and nothing waits for it or fails with it.

import type pg from 'pg'
import { outside } from '../database/scope.ts'
import type { SubscriptionDefinition } from '../inbox/subscription.ts'
import type { EventType } from '../message/define-event.ts'
import { describeError } from '../runtime/describe-error.ts'
import type { Logger } from '../runtime/logger.ts'
import { Loop, WHEN_WOKEN } from '../runtime/loop.ts'
import { untraced } from '../runtime/tracing.ts'
import { describeEvent } from './describe-event.ts'

/** Recording a type again mends a write that failed, and one that an old replica made last during a deploy. */
const RECORD_AGAIN_MS = 60_000

interface RecordingOptions {
  source: string
  exchange: string
  logger: Logger
}

/**
 * Returns a function to call with each event that is enqueued. A process that only sends is never started or stopped,
 * so this has no loop, and uses the application's pool, whose end waits for a statement that is under way.
 */
export function createSentRecorder(pool: pg.Pool, { source, exchange, logger }: RecordingOptions) {
  const dueAt = new Map<string, number>()
  const waiting = new Map<string, EventType>()
  let writing = Promise.resolve()

  async function write() {
    const events = [...waiting.values()]
    waiting.clear()
    try {
      await pool.query('select tandem.record_sent($1, $2, $3, $4)', [
        source,
        exchange,
        events.map(({ type }) => type),
        events.map((event) => JSON.stringify(describeEvent(event))),
      ])
    } catch (error) {
      logger.debug(describeError(error), 'sent events not recorded')
    }
  }

  return (event: EventType): void => {
    const now = performance.now()
    if (now < (dueAt.get(event.type) ?? 0)) return
    dueAt.set(event.type, now + RECORD_AGAIN_MS)
    // One write at a time, so that many types take one connection.
    if (waiting.size === 0) writing = writing.then(() => outside(() => untraced(write)))
    waiting.set(event.type, event)
  }
}

/** Each process has its own rows, since during a deploy two releases of a subscription take messages side by side. */
export function createHandledRecorder<Tx>(
  pool: pg.Pool,
  { source, exchange, logger }: RecordingOptions,
  process: string,
  subscriptions: SubscriptionDefinition<Tx>[],
): Loop {
  async function pass() {
    if (subscriptions.length === 0) return
    // A process that has only just started may not be listed yet, so its rows get a minute.
    await pool.query(
      `with ended as (
         delete from tandem.events_handled h
         where subscription = any ($4) and process <> $1 and recorded_at < now() - interval '1 minute'
           and not exists (select from tandem.processes p where p.id = h.process))
       insert into tandem.events_handled (subscription, process, source, exchange, definitions)
       select subscription, $1, $2, $3, definitions from unnest($4::text[], $5::text[]) s (subscription, definitions)
       on conflict (subscription, process) do update set recorded_at = now()`,
      [
        process,
        source,
        exchange,
        subscriptions.map(({ name }) => name),
        subscriptions.map(({ handlers }) =>
          JSON.stringify([...handlers.values()].map(({ event }) => describeEvent(event))),
        ),
      ],
    )
  }
  return new Loop({ duty: 'record events', logger, everyMs: WHEN_WOKEN, pass })
}
