// `tandem.waitFor`. Any process of the service may apply the answer, before the call or after it, so the waiters read
// the inbox. All of a process share one statement, which is repeated only while somebody waits. A handler pays nothing
// for it, and it works behind a pooler, where LISTEN does not.

import { setTimeout as sleep } from 'node:timers/promises'
import { outside } from '../database/scope.ts'
import type { Sql } from '../database/sql.ts'
import { requireInteger, TandemError } from '../errors.ts'
import { type EventType, isEventType, readMessage } from '../message/define-event.ts'
import { ENVELOPE_COLUMNS, type Envelope, type Message } from '../message/envelope.ts'
import { attributeProblem } from '../message/storable.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { withDeadline } from '../runtime/time.ts'
import { untraced } from '../runtime/tracing.ts'

const MIN_PAUSE_MS = 10
const MAX_PAUSE_MS = 100
const MAX_ANSWER_BYTES = 4 * 2 ** 20

export interface WaitOptions {
  /** The conversation. A reply has its request's `correlationId`, or else that message's id. */
  correlationId: string
  /** After this long the call throws `wait_timeout`. Default 30 s. */
  timeoutMs?: number | undefined
  /** Ends the wait, with the signal's reason. */
  signal?: AbortSignal | undefined
}

const OPTIONS: OptionNames<WaitOptions> = { correlationId: true, timeoutMs: true, signal: true }

/** The message of one of these events, as a handler is given it: `MessageOf<typeof UserRegistered>`. */
export type MessageOf<Event> = Event extends EventType<infer Data, unknown> ? Message<Data> : never

interface Waiter {
  events: readonly EventType[]
  correlationId: string
  resolve(message: Message): void
  reject(reason: unknown): void
}

type Answer = Envelope & { waiter: number; source: string; data: unknown; sent_at_ms: number }

/** For each waiter, the first to arrive of its messages that are applied and not erased. Those past the bytes come next time. */
const FIND_ANSWERS = `
  select waiter, ${ENVELOPE_COLUMNS}, source, data, date_part('epoch', coalesce(sent_at, received_at)) * 1000 as sent_at_ms
  from (
    select w.waiter, m.*, sum(m.size_bytes) over (rows unbounded preceding) - m.size_bytes as bytes_before
    from jsonb_to_recordset($1) w (waiter integer, "correlationId" text, types text[]), lateral (
      select * from tandem.inbox_messages m
      where m.correlation_id = w."correlationId" and m.type = any (w.types)
        and (select outcome from tandem.inbox_outcomes o where o.position = m.position and erased_at is null) = 'done'
      order by m.position + 0 limit 1) m) found
  where bytes_before < ${MAX_ANSWER_BYTES}`

export class Waiters {
  readonly #waiting = new Set<Waiter>()
  #newestAt = 0
  #looking = false
  #stopped = false
  /** Why the latest look failed. It is repeated, and only a waiter whose time runs out is told. */
  #failure: ErrorOptions | undefined

  constructor(private readonly sql: Sql) {}

  async wait(given: EventType | readonly EventType[], options: WaitOptions): Promise<Message> {
    requireKnownOptions('waitFor', options, OPTIONS)
    const events = [given].flat()
    const { correlationId, timeoutMs = 30_000, signal } = options ?? {}
    const problem =
      events.length > 0 && events.every(isEventType)
        ? attributeProblem('correlationId', correlationId, 1024)
        : 'it needs an event, or a list of them'
    if (problem) throw new TandemError('invalid_option', `Cannot wait: ${problem}`)
    requireInteger('timeoutMs', timeoutMs, 1)
    if (this.#stopped) throw stopped()

    const waiter: Waiter = { events, correlationId, resolve() {}, reject() {} }
    const error = () => {
      const types = events.map(({ type }) => type).join(' or ')
      return new TandemError(
        'wait_timeout',
        `No ${types} for ${correlationId} was applied here in ${timeoutMs} ms`,
        this.#failure,
      )
    }
    return withDeadline({ ms: timeoutMs, error, cancel: signal }, () => {
      this.#waiting.add(waiter)
      this.#newestAt = performance.now()
      if (!this.#looking) void outside(() => untraced(() => this.#keepLooking()))
      return new Promise<Message>((resolve, reject) => Object.assign(waiter, { resolve, reject }))
    }).finally(() => this.#waiting.delete(waiter))
  }

  stop(): void {
    this.#stopped = true
    for (const { reject } of this.#waiting) reject(stopped())
  }

  /** The pauses grow with the wait of the newest. However many wait, the looks take half of the time at most. */
  async #keepLooking(): Promise<void> {
    this.#looking = true
    const patienceMs = () => Math.min((performance.now() - this.#newestAt) / 4, MAX_PAUSE_MS)
    while (this.#waiting.size > 0) {
      const beganAt = performance.now()
      this.#failure = await this.#look([...this.#waiting]).then(
        () => undefined,
        (cause) => ({ cause }),
      )
      const tookMs = performance.now() - beganAt
      for (let ms = 0; this.#waiting.size > 0 && ms <= Math.max(tookMs, patienceMs()); ms += MIN_PAUSE_MS)
        await sleep(MIN_PAUSE_MS)
    }
    this.#looking = false
  }

  async #look(waiters: Waiter[]): Promise<void> {
    const wanted = waiters.map(({ events, correlationId }, waiter) => ({
      waiter,
      correlationId,
      types: events.map(({ type }) => type),
    }))
    for (const row of await this.sql<Answer>(FIND_ANSWERS, JSON.stringify(wanted))) {
      const { events, resolve, reject } = waiters[row.waiter] as Waiter
      try {
        const event = events.find(({ type }) => type === row.type) as EventType
        resolve(readMessage(event, row, row.source, row.sent_at_ms))
      } catch (error) {
        reject(error)
      }
    }
  }
}

const stopped = () => new TandemError('wait_timeout', 'This Tandem has stopped, so it waits for no answer')
