import { AsyncResource } from 'node:async_hooks'
import type pg from 'pg'
import { TandemError } from '../../errors.ts'
import { IN_ABORTED_TRANSACTION } from '../connection.ts'
import { type Database, requirePool } from '../database.ts'
import { refuseEscapes } from '../escapes.ts'
import type { ConnectedLink, Link } from '../link.ts'
import { nest } from '../savepoint.ts'
import { joinable, noticingLoan, scopeOf } from '../scope.ts'
import { expectBegin, linkToLent } from './pg.ts'

export interface PrismaTransaction {
  $queryRawUnsafe(query: string, ...values: unknown[]): PromiseLike<unknown>
}

interface PrismaClient<Tx> {
  $transaction(
    work: (tx: Tx) => Promise<unknown>,
    options?: { maxWait?: number; timeout?: number },
  ): Promise<unknown>
}

type Work = ((tx: unknown) => unknown) | PromiseLike<unknown>[]

/** What a client of Prisma 7 has beyond its types. An extended client inherits from the original one. */
interface PrismaInternals extends PrismaTransaction {
  _originalClient: PrismaInternals
  _engineConfig: { adapter?: Partial<PrismaPg> }
  _requestHandler: { dataloader: { options: Batching } }
  _extensions: { isEmpty(): boolean }
  /** Every operation passes here when it is awaited, before extensions see it and before it is merged with others. */
  _request(request: { transaction?: unknown }): Promise<unknown>
  _createPrismaPromise(run: (transaction: unknown) => void): PromiseLike<unknown>
  _createItxClient(transaction: unknown, scopeId: string, state: { stack: string[] }): unknown
  $transaction(work: Work, options?: { isolationLevel?: string }): Promise<unknown>
  $extends(extension: object): object
  $parent: PrismaInternals
  $on?(...args: unknown[]): unknown
}

interface PrismaRequest {
  transaction?: { kind: string }
}

/** Requests that `batchBy` gives the same name wait for the next tick, and then go to one of the loaders. */
interface Batching {
  batchBy(request: PrismaRequest): string | undefined
  singleLoader(request: PrismaRequest): unknown
  batchLoader(requests: PrismaRequest[]): unknown
}

interface PrismaPg {
  adapterName: string
  externalPool: pg.Pool | null
  connect(): Promise<{ underlyingDriver(): pg.Pool }>
}

/** For Prisma on `PrismaPg`. */
export function fromPrisma<Tx extends PrismaTransaction, P extends pg.Pool = pg.Pool, Client = unknown>(
  prisma: Client & PrismaClient<Tx>,
  pool: P,
): Database<Tx, P, Client> {
  const given: PrismaInternals = Object(prisma)
  const key = given._originalClient
  watchAdapter(key?._engineConfig.adapter, key)
  keepScopes(key._requestHandler.dataloader.options, key)

  // What is extended from the copy inherits from this one, and so joins as well.
  const original: PrismaInternals = Object.create(key)
  original._originalClient = original
  join(original, key)
  const copy = given.$extends.call(Object.create(given, { _originalClient: { value: original } }), {})

  return {
    pool: refuseEscapes(requirePool(pool), key),
    key,
    // An extended client has no `$on`.
    joined: Object.create(copy, { $on: { value: given.$on?.bind(given) } }),
    joinInPlace: () => join(key, key),
    linkTo: linkToPrisma,
    transaction<T>(timeoutMs: number, work: (tx: Tx, link: ConnectedLink) => Promise<T>) {
      let client: pg.ClientBase | undefined
      const advice = 'Call fromPrisma before Prisma connects, or give your pool to new PrismaPg(pool)'
      // Prisma's own timeout cancels nothing, and lets the rest of a nested write commit. It must never fire.
      const options = { maxWait: 60_000, timeout: timeoutMs + 5000 }
      return noticingLoan(
        (lent) => (client = expectBegin(lent)),
        () => prisma.$transaction((tx) => work(tx, linkToLent(client, advice)), options) as Promise<T>,
      )
    },
  }
}

/** `PrismaPg` is either given a pool, or makes one each time that Prisma connects. */
function watchAdapter(adapter: Partial<PrismaPg> | undefined, key: object): void {
  if (!adapter?.connect || !('externalPool' in adapter)) {
    throw new TandemError('invalid_option', 'fromPrisma needs a client of Prisma 7 with the adapter PrismaPg')
  }
  if (adapter.externalPool) return void refuseEscapes(adapter.externalPool, key)
  const connect = adapter.connect.bind(adapter)
  adapter.connect = async () => {
    const connected = await connect()
    refuseEscapes(connected.underlyingDriver(), key)
    return connected
  }
}

const callers = new WeakMap<object, AsyncResource>()
const keepingScopes = new WeakSet<Batching>()

/**
 * Prisma sends all the requests of one tick in the async context of the first. One caller's write would be refused
 * for another's transaction, or escape its own. So each scope gets batches of its own, and they are sent in it.
 */
function keepScopes(batching: Batching, key: object): void {
  if (keepingScopes.has(batching)) return
  keepingScopes.add(batching)
  const { batchBy, singleLoader, batchLoader } = batching
  const numbers = new WeakMap<object, number>()
  let count = 0
  const asCaller = (request: PrismaRequest, send: () => unknown) =>
    (callers.get(request) ?? new AsyncResource('tandem.prisma')).runInAsyncScope(send)

  batching.batchBy = (request) => {
    callers.set(request, new AsyncResource('tandem.prisma'))
    const name = batchBy(request)
    const scope = scopeOf(key)
    // A list of operations is one transaction, and must stay together.
    if (!name || !scope || request.transaction?.kind === 'batch') return name
    if (!numbers.has(scope)) numbers.set(scope, ++count)
    return `${name} in ${numbers.get(scope)}`
  }
  batching.singleLoader = (request) => asCaller(request, () => singleLoader(request))
  batching.batchLoader = (requests) => asCaller(requests[0] as PrismaRequest, () => batchLoader(requests))
}

function join(client: PrismaInternals, key: object): void {
  const { _request, $transaction } = client
  client._request = function (request) {
    const scope = request.transaction ? undefined : joinable<PrismaInternals>(key)
    return _request.call(this, scope ? { ...request, transaction: handleOf(scope.tx) } : request)
  }
  client.$transaction = function (work, options) {
    const scope = joinable<PrismaInternals>(key)
    if (!scope) return $transaction.call(this, work, options)
    // This client may have more extensions than the one that began the transaction.
    const tx = () => this._createItxClient(handleOf(scope.tx), 'tandem', { stack: ['tandem'] })
    return nest(
      scope,
      () => (typeof work === 'function' ? work(tx()) : inTurn(work)),
      options?.isolationLevel,
    )
  }
}

/** What names an open transaction to Prisma's engine. */
function handleOf(tx: PrismaInternals): unknown {
  let handle: unknown
  tx._createPrismaPromise((transaction) => {
    handle = transaction
    return Promise.resolve()
  }).then()
  return handle
}

/** An operation runs when it is awaited. */
async function inTurn(operations: PromiseLike<unknown>[]): Promise<unknown[]> {
  const results = []
  for (const operation of operations) results.push(await operation)
  return results
}

export function linkToPrisma(given: object): Link | undefined {
  if (!('$queryRawUnsafe' in given) || Reflect.get(given, '$connect') !== undefined) return undefined
  // An extension may send a statement elsewhere. The usual one for row-level security gives it a transaction of its own.
  let tx = given as PrismaInternals
  while (!tx._extensions.isEmpty()) tx = tx.$parent
  // Prisma sends a statement when `then` is called, which `await` would put off behind the application's next.
  return <Row>(text: string, ...values: unknown[]) =>
    new Promise<Row[]>((resolve, reject) => {
      tx.$queryRawUnsafe(text, ...values).then(
        (rows) => (rows ? resolve(rows as Row[]) : reject(skipped())),
        reject,
      )
    })
}

/** Prisma batches the statements of one tick. When one fails, it resolves those behind it with nothing. */
const skipped = () =>
  Object.assign(new Error('Not sent, because the statement before it failed'), {
    code: IN_ABORTED_TRANSACTION,
    severity: 'ERROR',
  })
