import type { DataOf, Enqueue, EventType, RetryPolicy, SubscriptionOptions } from '../index.ts'

/** An event of any payload. */
export type AnyEvent = EventType<unknown, unknown>

export interface SagaContext<Tx, Replies> {
  /** What is written here commits together with the saga's new state. */
  tx: Tx
  /** A message whose event has no key gets the saga's id for one. */
  enqueue: Enqueue
  /** The payload of each step's `done` event, by the step's name. */
  replies: Replies
}

export type UndoReason = 'failed' | 'timeout' | 'operator'

export interface UndoneContext<Tx, Replies, Name = string> extends SagaContext<Tx, Replies> {
  /** The step at which it turned back. */
  step: Name
  reason: UndoReason
}

export interface SagaStep<Tx, Data, Earlier = Record<string, unknown>, All = Earlier> {
  /** Sagas in flight know their steps by this, so keep it from one release to the next. */
  name: string
  /** Enqueues the command. What a participant enqueues while it handles that is the reply. */
  send(data: Data, context: SagaContext<Tx, Earlier>): unknown
  /** The reply that lets the saga go on. */
  done: AnyEvent
  /** The reply which says that the step did not happen. The steps before it are undone. */
  failed?: AnyEvent | undefined
  /** With no reply by then, this step is undone too, since it may have happened. */
  timeoutMs?: number | undefined
  /** Enqueues what reverses the step. After a timeout there may be nothing to reverse. */
  undo?(data: Data, context: SagaContext<Tx, Partial<All>>): unknown
  /** The reply that confirms the undo. The next undo waits for it. */
  undone?: AnyEvent | undefined
}

type StepNames = readonly string[]
type Events = readonly unknown[]

/** The replies of the steps, or of those before the one named `Until`. */
type RepliesOf<Name extends StepNames, Done extends Events, Until = never> = Name extends readonly [
  infer First extends string,
  ...infer Rest extends StepNames,
]
  ? First extends Until
    ? unknown
    : Record<First, DataOf<Done[0]>> &
        RepliesOf<Rest, Done extends readonly [unknown, ...infer Tail] ? Tail : [], Until>
  : Name extends readonly []
    ? unknown
    : Record<string, unknown>

/** No value fits this. It is only a second place from which the compiler infers. */
type Inferring<Done extends Events> = { [At in keyof Done]: { done: Done[At]; name: never } }

/** `Name` and `Done` list each step's name and its `done` event. They are inferred, and give `replies` its type. */
export interface SagaDefinition<Tx, Data, Name extends StepNames = StepNames, Done extends Events = Events> {
  startedBy: EventType<Data, unknown>
  /** There is one saga for each id. */
  id(data: Data): string | number
  steps:
    | {
        [At in keyof Name]: { name: Name[At] } & SagaStep<
          Tx,
          NoInfer<Data>,
          NoInfer<RepliesOf<Name, Done, Name[At]>>,
          NoInfer<RepliesOf<Name, Done>>
        >
      }
    | Inferring<Done>
  completed?(data: Data, context: SagaContext<Tx, NoInfer<RepliesOf<Name, Done>>>): unknown
  undone?(
    data: Data,
    context: UndoneContext<Tx, Partial<NoInfer<RepliesOf<Name, Done>>>, NoInfer<Name[number]>>,
  ): unknown
}

export interface SagaOptions extends Omit<SubscriptionOptions, 'reset'> {
  /** For the saga's own functions. Default: 10 retries, doubling from 1 s to 5 min. */
  retry?: RetryPolicy
  /** A saga shows as stuck once it has waited this long for a reply, beyond its step's timeout. Default 15 min. */
  stuckAfterMs?: number
}

/** The saga's subscription, as a topology lists it. */
export interface Saga {
  name: string
  types: string[]
}
