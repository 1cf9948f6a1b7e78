import { BEFORE_MIDDLEWARE } from '../inbox/middleware.ts'
import { SUBSCRIPTION_OPTIONS } from '../inbox/subscription.ts'
import {
  type EventType,
  type HandlerContext,
  type Message,
  type Payload,
  Rejection,
  type Tandem,
} from '../index.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { toPlan } from './plan.ts'
import { type Kept, Store, type StoredSaga } from './store.ts'
import { Turn } from './turn.ts'
import type { Saga, SagaDefinition, SagaOptions } from './types.ts'

const SAGA_ID = /^[^\0\p{Cs}]{1,255}$/u

/** A saga acts, so it cannot be rebuilt. */
const { reset: _, ...SHARED_OPTIONS } = SUBSCRIPTION_OPTIONS
const OPTIONS: OptionNames<SagaOptions> = { ...SHARED_OPTIONS, retry: true, stuckAfterMs: true }

/** Adds a subscription that takes each saga through its steps, or back. Call it before `tandem.start()`. */
export function addSaga<
  Tx,
  Data,
  const Name extends readonly string[],
  const Done extends readonly unknown[],
>(
  tandem: Pick<Tandem<Tx>, 'subscription'>,
  name: string,
  definition: SagaDefinition<Tx, Data, Name, Done>,
  options: SagaOptions = {},
): Saga {
  requireKnownOptions(`Saga ${name}`, options, OPTIONS)
  const { retry, stuckAfterMs = 15 * 60_000, ...settings } = options
  const plan = toPlan(name, definition as unknown as SagaDefinition<Tx, unknown>, stuckAfterMs)
  const subscription = tandem.subscription(name, settings)

  subscription.on(plan.startedBy, {
    retry,
    async handle(message, context) {
      const store = new Store(context.sql, name)
      const start = { ...keep(message, context), key: message.key, headers: ownHeaders(message.headers) }
      const saga = await store.begin(
        requireId(plan.id(message.data)),
        message.correlationId ?? message.id,
        start,
      )
      if (saga) await new Turn(plan, store, saga, start, context, message).start()
    },
  })

  /** Any later turn locks its saga before the middleware runs, so that this too sees the headers of the start. */
  function onTurn<Given>(
    event: EventType<Given, unknown>,
    find: (message: Message<Given>) => Parameters<Store['lock']>[0],
    take: (turn: Turn<Tx>, given: Given) => unknown,
  ) {
    const locked = new WeakMap<object, StoredSaga | undefined>()
    subscription.on(event, {
      retry,
      async [BEFORE_MIDDLEWARE](message: Message<Given>, context: HandlerContext<Tx>) {
        const saga = await new Store(context.sql, name).lock(find(message))
        locked.set(context, saga)
        return { ...message, headers: { ...message.headers, ...ownHeaders(saga?.start.headers) } }
      },
      async handle(message, context) {
        const [store, saga, kept] = [
          new Store(context.sql, name),
          locked.get(context),
          keep(message, context),
        ]
        if (saga) await take(new Turn(plan, store, saga, kept, context, message), message.data)
        else if (event.type !== plan.control.type) await store.keepStray(kept)
      },
    })
  }
  for (const event of plan.replyEvents.values())
    onTurn(
      event,
      ({ causationId }) => ({ sentId: causationId }),
      (turn) => turn.reply(),
    )
  onTurn(
    plan.control,
    ({ data }) => ({ id: data.id }),
    (turn, control) => turn.control(control),
  )
  return { name, types: [plan.startedBy.type, ...plan.replyEvents.keys(), plan.control.type] }
}

const keep = ({ id, type, causationId, time }: Message, { payload }: { payload: Payload }): Kept => ({
  id,
  type,
  causationId,
  timeMs: time.getTime(),
  ...payload,
})

/** A trace's state belongs to one message. */
const ownHeaders = ({ tracestate: _, ...headers }: Message['headers'] = {}) => headers

/** No retry would give another id, so the message is parked at once. */
function requireId(given: unknown): string {
  const id = Number.isSafeInteger(given) ? `${given}` : given
  if (typeof id === 'string' && SAGA_ID.test(id)) return id
  throw new Rejection("A saga's id must be a whole number, or text of 1 to 255 characters")
}
