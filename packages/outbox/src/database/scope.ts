// The transaction in scope. Repositories keep their client from start-up, so nobody can hand them a `tx`. Tandem keeps
// the open transaction in an AsyncLocalStorage instead, where `tandem.db` finds it, and where a pool sees that
// whoever asks it for a connection is about to escape (escapes.ts).
//
//   open     `tandem.db` joins it, and other connections may only read.
//   ended    Its work went well. What outlives that work is free again.
//   failed   What is left of its work may only read. Else it would commit the rest of something that was undone.
//
// The invariant: a write that is made in a scope commits with that transaction, or not at all.

import { AsyncLocalStorage } from 'node:async_hooks'
import type pg from 'pg'
import { sharedKey } from '../across-copies.ts'
// The one import from a folder above. The scope only carries an outbox, and never calls it.
import type { Outbox } from '../outbox/types.ts'
import type { ConnectedLink } from './link.ts'

/** One step of the way by which the running code was called. Transactions on several databases may lie on it. */
interface Frame {
  readonly parent: Frame | undefined
  /** A `Database`'s key. A frame without one hides those above it, as `tandem.outside` does. */
  readonly key?: object
  readonly scope?: Scope | undefined
  readonly outbox?: Partial<Outbox>
  /** Is told of the next connection that a pool lends. */
  onLend?: ((client: pg.ClientBase) => void) | undefined
}

const STORAGE = sharedKey('scopes')
const shared = globalThis as { [STORAGE]?: AsyncLocalStorage<Frame | undefined> }
shared[STORAGE] ??= new AsyncLocalStorage()
const storage = shared[STORAGE]

/** A transaction of Tandem's. savepoint.ts has those that are nested in it. */
export class Scope<Tx = unknown> implements Frame {
  state: 'open' | 'ended' | 'failed' = 'open'
  /** What `tandem.enqueue` uses. In a shared commit it changes with each message. */
  outbox!: Outbox
  /** Settles when the transactions that are nested directly in this one have ended. */
  nested: Promise<void> | undefined
  /** Why this must not commit, although PostgreSQL would let it. */
  spoiled: Error | undefined
  /** When a failed one lets go, on the monotonic clock. A timer that it happened to start must not be held for ever. */
  holdsUntil = Infinity
  readonly scope: Scope = this

  constructor(
    readonly key: object,
    public tx: Tx,
    readonly link: ConnectedLink,
    readonly isolation: string,
    readonly parent: Frame | undefined,
  ) {}

  /** Where a statement that is made here goes. Undefined when there is nothing left to join. */
  get joinable(): Scope<Tx> | undefined {
    return this.state === 'open' ? this : undefined
  }

  /** Whether a write that is made here must not commit by itself. */
  get holds(): boolean {
    return this.state === 'open' || (this.state === 'failed' && performance.now() < this.holdsUntil)
  }

  run<T>(work: () => T): T {
    return storage.run(this, work)
  }
}

function findFrame(matches: (frame: Frame) => unknown): Frame | undefined {
  for (let frame = storage.getStore(); frame?.key; frame = frame.parent) if (matches(frame)) return frame
  return undefined
}

/** The innermost scope of a database, in whatever state. */
export const scopeOf = <Tx>(key: object) =>
  findFrame((frame) => frame.key === key && frame.scope)?.scope as Scope<Tx> | undefined

export const joinable = <Tx>(key: object): Scope<Tx> | undefined => scopeOf<Tx>(key)?.joinable

export const outboxOf = (key: object) => findFrame((frame) => frame.key === key && frame.outbox)?.outbox

/** The frames that still matter, so that work which starts itself again and again builds no endless chain. */
export function surroundings(frame = storage.getStore()): Frame | undefined {
  if (!frame) return undefined
  const above = frame.parent && surroundings(frame.parent)
  const matters = frame.key ? (frame.scope?.holds ?? true) : above
  return matters ? frame : above
}

export const withEnqueue = <T>(enqueue: Outbox['enqueue'], work: () => T, key?: object): T =>
  withOutbox({ enqueue }, work, key)

/** Makes `tandem.enqueue` and its like mean these during `work`. Without a key, that goes for the innermost scope. */
export function withOutbox<T>(own: Partial<Outbox>, work: () => T, key = storage.getStore()?.key): T {
  if (!key) return work()
  const outbox = { ...outboxOf(key), ...own }
  return storage.run({ parent: surroundings(), key, scope: scopeOf(key), outbox }, work)
}

/** Runs `work` in no scope. */
export function outside<T>(work: () => T): T {
  const parent = storage.getStore()
  // One frame hides as much as several, and work that starts itself again and again would pile them up.
  return parent?.key || parent?.onLend ? storage.run({ parent }, work) : work()
}

/** An ORM shows the connection under a transaction only after its BEGIN, or never. The pool that lends it does. */
export function noticingLoan<T>(onLend: (client: pg.ClientBase) => void, work: () => T): T {
  return storage.run({ parent: storage.getStore(), onLend }, work)
}

/** What a pool must know of the code that asks it for a connection. */
export interface Borrower {
  /** The scope that it would escape. */
  escaping: Scope | undefined
  /** How many of the pool's connections are held by transactions that wait for it. */
  holding: number
  onLend: Frame['onLend']
}

/** `keys` are those of the databases that the pool serves. Undefined for code that has nothing to do with any scope. */
export function borrowerFrom(keys: ReadonlySet<object>): Borrower | undefined {
  const innermost = storage.getStore()
  if (!innermost) return undefined
  const { onLend } = innermost
  if (onLend) innermost.onLend = undefined
  const held = new Set<ConnectedLink>()
  for (let frame: Frame | undefined = innermost; frame; frame = frame.parent) {
    if (frame.scope?.holds && keys.has(frame.scope.key)) held.add(frame.scope.link)
  }
  const escaping = findFrame(({ scope }) => scope?.holds && keys.has(scope.key))?.scope
  return { escaping, holding: held.size, onLend }
}
