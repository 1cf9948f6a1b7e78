import type { ModulesContainer } from '@nestjs/core'
import { sharedKey } from '../across-copies.ts'
import { TandemError } from '../errors.ts'
import type { HandlerOptions } from '../inbox/handler.ts'
import type { SubscriptionOptions } from '../inbox/subscription.ts'
import type { EventType } from '../message/define-event.ts'
import type { Message } from '../message/envelope.ts'
import type { Tandem } from '../tandem.ts'

const METHODS = ['handle', 'handleBatch', 'compensate'] as const
const BINDINGS = sharedKey('nestjs.bindings')

/** A handler's options, other than its functions. */
export type TandemHandlerOptions = Omit<HandlerOptions<unknown>, (typeof METHODS)[number] | 'transaction'> & {
  transaction?: boolean
}

// Properties and not methods, whose parameters TypeScript would compare loosely.
type Takes<Input> = (input: Input, context: never) => unknown
type HandlerOf<Data> = { compensate?: Takes<Message<Data>> } & (
  | { handle: Takes<Message<Data>>; handleBatch?: Takes<Message<Data>[]> }
  | { handle?: Takes<Message<Data>>; handleBatch: Takes<Message<Data>[]> }
)

/** One with no event is for the subscription's `reset`. */
interface BoundMethod {
  subscription: string
  event?: EventType
  options?: TandemHandlerOptions
}

const bindingsOf = (type: unknown): BoundMethod[] | undefined => Object(type)[BINDINGS]

/**
 * Makes a provider the handler of an event in a subscription, through its methods `handle`, `handleBatch`
 * and `compensate`. It compiles only if they take that event's messages.
 */
export function TandemHandler<Data>(
  subscription: string,
  event: EventType<Data, unknown>,
  options: TandemHandlerOptions = {},
) {
  return (type: abstract new (...dependencies: never[]) => HandlerOf<NoInfer<Data>>): void => {
    if (typeof event?.type !== 'string') {
      throw new TandemError(
        'invalid_option',
        `@TandemHandler on ${type.name} needs the result of defineEvent. An import circle can leave it undefined`,
      )
    }
    bind(type, { subscription, event, options })
  }
}

/** Makes a subscription a read model, whose `reset` is this provider's method of that name. */
export function TandemReadModel(subscription: string) {
  return (type: abstract new (...dependencies: never[]) => { reset(context: never): unknown }): void =>
    bind(type, { subscription })
}

function bind(type: object, binding: BoundMethod): void {
  const earlier = Object.hasOwn(type, BINDINGS) ? (bindingsOf(type) ?? []) : []
  Object.defineProperty(type, BINDINGS, { value: [...earlier, binding], configurable: true })
}

/** Gives `tandem` every decorated provider of the application. */
export function subscribeHandlers(
  tandem: Tandem<unknown>,
  modules: ModulesContainer,
  settings: Record<string, SubscriptionOptions> = {},
): void {
  const handlers = [...findHandlers(modules)].flatMap(([instance, bindings]) =>
    bindings.map((binding) => ({ ...binding, instance })),
  )
  const names = new Set(handlers.flatMap(({ subscription, event }) => (event ? subscription : [])))
  const stray = [...Object.keys(settings), ...handlers.map(({ subscription }) => subscription)].find(
    (name) => !names.has(name),
  )
  if (stray !== undefined) {
    throw new TandemError(
      'invalid_option',
      `${stray in settings ? 'subscriptions has options for' : '@TandemReadModel names'} ${stray}, but no provider has @TandemHandler('${stray}', …)`,
    )
  }
  for (const name of names) {
    const own = handlers.filter((one) => one.subscription === name)
    const resetters = own.filter(({ event }) => !event).map(({ instance }) => instance)
    const subscription = tandem.subscription(name, withReset(name, settings[name], resetters))
    for (const { event, options, instance } of own) {
      if (!event) continue
      const methods = METHODS.filter((method) => instance[method]).map((method) => [
        method,
        (...args: unknown[]) => instance[method]?.(...args),
      ])
      subscription.on(event, { ...options, ...Object.fromEntries(methods) })
    }
  }
}

type Provider = Partial<Record<string, (...args: unknown[]) => unknown>>

function withReset(name: string, options: SubscriptionOptions | undefined, [provider, other]: Provider[]) {
  if (!provider) return options
  if (other || options?.reset || !provider.reset)
    throw new TandemError('invalid_option', `The read model ${name} needs exactly one reset`)
  return { ...options, reset: provider.reset.bind(provider) }
}

/** By instance, because `useExisting` lists one under several tokens. */
function findHandlers(modules: ModulesContainer) {
  const found = new Map<Provider, BoundMethod[]>()
  for (const module of modules.values()) {
    for (const provider of [...module.providers.values(), ...module.controllers.values()]) {
      const { instance, metatype, token } = provider
      const bindings = bindingsOf(Object(instance).constructor) ?? bindingsOf(metatype) ?? bindingsOf(token)
      if (!bindings) continue
      if (provider.isTransient || !provider.isDependencyTreeStatic()) {
        throw new TandemError(
          'invalid_option',
          `The handler ${provider.name} must be a singleton, and depend on nothing request-scoped: a message has no request`,
        )
      }
      found.set(instance as never, bindings)
    }
  }
  return found
}
