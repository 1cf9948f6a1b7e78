import { requireName } from '../broker/topology.ts'
import { requireInteger, requireSwitch, TandemError } from '../errors.ts'
import { type EventType, readPayload } from '../message/define-event.ts'
import type { Envelope } from '../message/envelope.ts'
import { roundedProblem } from '../message/rounded-integers.ts'
import type { Decode } from '../message/unwrap.ts'
import { knownVersions, versionOf } from '../message/versions.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import {
  type CallOptions,
  defineHandler,
  type Handler,
  type HandlerOptions,
  type ResetContext,
} from './handler.ts'

/** A call holds only a socket while it waits, so a few that hang must not fill every slot. */
const DEFAULT_CALLS = 100

export interface RateLimit {
  max: number
  perMs: number
}

export interface Binding {
  exchange: string
  routingKey: string
}

export interface SubscriptionOptions<Tx = unknown> {
  /** When false, a failing message does not hold back later ones with its key. Default true. */
  ordered?: boolean
  /** Handlers at once in this process. Default 8, or the pool's size less 2; 100 if one has no transaction. */
  concurrency?: number
  /** Messages per call of a batch handler, at most. Default 250. */
  batchSize?: number
  /** In a backlog, runs of a plain `handle` take turns in one transaction. Default false. */
  shareCommits?: boolean
  /** With `earliest`, a new subscription first gets all that its senders' outboxes still hold. Default `now`, but not for a read model. */
  startAt?: 'now' | 'earliest'
  /** Makes messages that fail for what looks like a bug or an outage wait for its fix. Default true. */
  fuse?: boolean
  /** How long a message waits for a process that knows its type and version, before it is parked. Default 1 hour. */
  unknownWaitMs?: number
  /** At most `max` runs begin in any `perMs`, over all processes together. */
  rateLimit?: RateLimit
  /** Reads what comes through `bindings`, and whatever else is not a CloudEvent. If it throws, the delivery is parked with its bytes. */
  decode?: Decode
  /** Exchanges of other producers that feed this subscription too. They must exist. */
  bindings?: Binding[]
  /** Undoes all that the handlers have written. It makes the subscription a read model, which keeps its messages and may be rebuilt. */
  reset?(context: ResetContext<Tx>): unknown
}

export const SUBSCRIPTION_OPTIONS: OptionNames<SubscriptionOptions> = {
  ordered: true,
  concurrency: true,
  batchSize: true,
  shareCommits: true,
  startAt: true,
  fuse: true,
  unknownWaitMs: true,
  rateLimit: true,
  decode: true,
  bindings: true,
  reset: true,
}

/** With `transaction`, by which the type checker tells the three kinds apart. */
type Handle<Tx, Data> = NonNullable<HandlerOptions<Tx, Data>['handle']> & { transaction?: never }

/** One queue and one ordering, with a handler for each type in it. */
export interface Subscription<Tx> {
  on<Data>(
    event: EventType<Data, unknown>,
    /** A function stands for `{ handle }`. */
    options: HandlerOptions<Tx, NoInfer<Data>> | CallOptions<Tx, NoInfer<Data>> | Handle<Tx, NoInfer<Data>>,
  ): Subscription<Tx>
}

export class SubscriptionDefinition<Tx> implements Subscription<Tx> {
  readonly handlers = new Map<string, Handler<Tx>>()
  readonly ordered: boolean
  readonly batchSize: number
  readonly startAt: 'now' | 'earliest'
  readonly fuse: boolean
  readonly shareCommits: boolean
  readonly unknownWaitMs: number
  readonly rateLimit: RateLimit | undefined
  readonly decode: Decode | undefined
  readonly bindings: Binding[]
  readonly reset: SubscriptionOptions<Tx>['reset']
  readonly #concurrency: number | undefined

  constructor(
    readonly name: string,
    options: SubscriptionOptions<Tx>,
    /** How many of the application's connections it takes by default. */
    private readonly connections: number,
    private readonly requireNotStarted: () => void,
  ) {
    requireName('The subscription name', name)
    requireKnownOptions(`Subscription ${name}`, options, SUBSCRIPTION_OPTIONS)
    this.ordered = options.ordered ?? true
    const { concurrency, rateLimit, decode, bindings = [], reset } = options
    this.#concurrency = concurrency == null ? undefined : requireInteger('concurrency', concurrency, 1, 1000)
    this.batchSize = requireInteger('batchSize', options.batchSize ?? 250, 1, 10_000)
    if (reset !== undefined && typeof reset !== 'function')
      throw new TandemError('invalid_option', 'reset must be a function')
    this.reset = reset
    this.startAt = options.startAt ?? (reset ? 'earliest' : 'now')
    if (reset && this.startAt === 'now')
      throw new TandemError(
        'invalid_option',
        `Subscription ${name} has a reset, so it starts at the earliest message`,
      )
    if (this.startAt !== 'now' && this.startAt !== 'earliest')
      throw new TandemError('invalid_option', `startAt must be now or earliest, not ${this.startAt}`)
    this.fuse = requireSwitch('fuse', options.fuse ?? true)
    this.shareCommits = requireSwitch('shareCommits', options.shareCommits ?? false)
    this.unknownWaitMs = requireInteger('unknownWaitMs', options.unknownWaitMs ?? 3_600_000, 0, 10 ** 12)
    if (rateLimit != null) {
      requireKnownOptions('rateLimit', rateLimit, { max: true, perMs: true } satisfies OptionNames<RateLimit>)
      this.rateLimit = {
        max: requireInteger('rateLimit.max', rateLimit.max, 1, 100_000),
        perMs: requireInteger('rateLimit.perMs', rateLimit.perMs, 1),
      }
    }
    if (decode !== undefined && typeof decode !== 'function')
      throw new TandemError('invalid_option', 'decode must be a function')
    this.decode = decode
    this.bindings = [bindings].flat().map(requireBinding)
  }

  /** Whether any handler runs without a transaction. */
  get calls(): boolean {
    for (const { transaction } of this.handlers.values()) if (!transaction) return true
    return false
  }

  get concurrency(): number {
    return this.#concurrency ?? (this.calls ? DEFAULT_CALLS : this.connections)
  }

  /** A concurrency that is meant for calls must not empty the pool when they all need a transaction. */
  get maxConnections(): number {
    return this.calls ? this.connections : this.concurrency
  }

  /** The most lanes that one call of a handler takes. */
  get width(): number {
    for (const { handleBatch } of this.handlers.values()) if (handleBatch) return this.batchSize
    return 1
  }

  /** The newest version of each type that this process handles. */
  get known(): Record<string, number> {
    return knownVersions(this.handlers)
  }

  on<Data>(
    event: EventType<Data, unknown>,
    given: HandlerOptions<Tx, Data> | CallOptions<Tx, Data> | Handle<Tx, Data>,
  ): this {
    const options = typeof given === 'function' ? { handle: given } : given
    this.requireNotStarted()
    if (this.handlers.has(event.type)) {
      throw new TandemError('invalid_option', `Subscription ${this.name} already handles ${event.type}`)
    }
    this.handlers.set(event.type, defineHandler(event, options as HandlerOptions<Tx>, this.fuse))
    return this
  }

  /** The handler for a message, what is wrong with its payload, or undefined if this process does not know it. */
  match(
    message: Pick<Envelope, 'type' | 'version' | 'headers'> & { data?: unknown },
  ): Handler<Tx> | string | undefined {
    const { type, version, data, headers } = message
    const handler = this.handlers.get(type)
    if (!handler || version > versionOf(handler.event)) return undefined
    const payload = { version, data, headers }
    const problems = [readPayload(handler.event, payload).problem, roundedProblem(handler.event, payload)]
    return problems.filter(Boolean).join('. ') || handler
  }
}

function requireBinding(binding: Binding): Binding {
  const { exchange, routingKey } = Object(binding)
  const fits = (name: unknown) => typeof name === 'string' && Buffer.byteLength(name) <= 255
  if (fits(exchange) && exchange !== '' && fits(routingKey)) {
    requireKnownOptions('A binding', binding, {
      exchange: true,
      routingKey: true,
    } satisfies OptionNames<Binding>)
    return { exchange, routingKey }
  }
  throw new TandemError(
    'invalid_option',
    'Each binding needs an exchange and a routingKey, of at most 255 bytes',
  )
}
