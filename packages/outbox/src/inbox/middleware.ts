import { sharedKey } from '../across-copies.ts'
import { TandemError } from '../errors.ts'
import type { Message } from '../message/envelope.ts'

export interface MiddlewareContext<Tx> {
  /** The handler's own transaction. Undefined around a handler that has none. */
  tx: Tx | undefined
  subscription: string
  step: 'handle' | 'compensate'
  /** The message, or all of its batch. Those have the same headers, `tracestate` apart. */
  messages: Message[]
  signal: AbortSignal
}

/** Runs around every handler and compensation. It calls `next` once, or throws to fail the message. */
export type Middleware<Tx> = (
  message: Message,
  context: MiddlewareContext<Tx>,
  next: () => Promise<void>,
) => unknown

/**
 * A method that a plain handler of Tandem's own may have. It runs first, in the transaction, with the handler's
 * arguments. The middleware and the handler then get the message that it gives.
 */
export const BEFORE_MIDDLEWARE = sharedKey('beforeMiddleware')

export function requireMiddleware<Tx>(given: Middleware<Tx> | Middleware<Tx>[] = []): Middleware<Tx>[] {
  const chain = [given].flat()
  if (chain.every((one) => typeof one === 'function')) return chain
  throw new TandemError('invalid_option', 'middleware must be a function, or a list of them')
}

/**
 * The first of `chain` is outermost. A middleware may throw another error in place of the handler's. But it cannot
 * make a message count as applied whose handler failed, has not finished or never ran.
 */
export async function throughMiddleware<Tx>(
  [middleware, ...inner]: Middleware<Tx>[],
  message: Message,
  context: MiddlewareContext<Tx>,
  handle: () => unknown,
): Promise<void> {
  if (!middleware) return void (await handle())
  const misuse = () => new TandemError('invalid_option', 'A middleware must call next() once, or throw')
  let running: Promise<void> | undefined
  let open = true
  try {
    await middleware(message, context, () => {
      if (!open) throw misuse()
      open = false
      running = throughMiddleware(inner, message, context, handle)
      running.catch(() => {})
      return running
    })
  } finally {
    open = false
  }
  if (!running) throw misuse()
  await running
}
