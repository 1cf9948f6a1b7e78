// A transaction that is opened inside one of Tandem's. Its code was written to have a connection to itself, and now
// shares one. So those of one parent take turns, and one that fails takes nothing of others' with it in silence.

import { TandemError } from '../errors.ts'
import { transactionEnded } from './link.ts'
import { Scope, scopeOf, surroundings } from './scope.ts'

const STRICTNESS = ['readcommitted', 'repeatableread', 'serializable']

/** Each client spells the levels in its own way. */
const strictnessOf = (level: string) => STRICTNESS.indexOf(level.toLowerCase().replace(/[ _]/g, ''))

/** The transactions in which a savepoint has failed. */
const watched = new WeakSet<Scope>()

export class Savepoint<Tx = unknown> extends Scope<Tx> {
  readonly #outer: Scope<Tx>
  /** The transaction, and then each savepoint on the way to this one. */
  readonly #path: Scope[]
  /** A statement from elsewhere has run since it began. */
  #shared = false
  /** The statement that is being given is one of this savepoint's own commands. */
  #sending = false
  #endTurn = () => {}

  /** Until it has begun and after it is released, what is done in it is done in `outer`. */
  constructor(outer: Scope<Tx>) {
    super(outer.key, outer.tx, outer.link, outer.isolation, surroundings())
    this.state = 'ended'
    this.#outer = outer
    this.#path = [...(outer instanceof Savepoint ? outer.#path : [outer]), this]
  }

  override get joinable(): Scope<Tx> | undefined {
    const outer = this.#outer.joinable
    return this.state === 'ended' ? outer : outer && super.joinable
  }

  override get holds(): boolean {
    if (this.#outer.holds) return true
    // What is left of its work would commit half of it, even if the transaction has gone well without it.
    return this.state === 'failed' && performance.now() < (this.#path[0] as Scope).holdsUntil
  }

  async begin(isolationLevel?: string): Promise<void> {
    if (isolationLevel && strictnessOf(isolationLevel) > strictnessOf(this.isolation)) {
      throw new TandemError(
        'invalid_option',
        `A nested transaction asks for ${isolationLevel}, but is a savepoint in one at ${this.isolation}. ` +
          'Pass isolationLevel to tandem.transaction, or begin the handler with SET TRANSACTION',
      )
    }
    const before = this.#outer.nested
    this.#outer.nested = new Promise((resolve) => {
      this.#endTurn = resolve
    })
    try {
      await before
      const begun = this.#send('savepoint')
      this.link.connection.statementListeners.add(this.#onStatement)
      await begun
      this.state = 'open'
    } catch (error) {
      this.#end('failed')
      throw error
    }
  }

  /** It fails if an error was swallowed. Then `rollBack` must follow. */
  async release(): Promise<void> {
    await this.nested
    await this.#send('release savepoint')
    this.#end('ended')
  }

  /** Never fails: if its statement does, the whole transaction is lost. */
  async rollBack(cause?: unknown): Promise<void> {
    if (this.state !== 'open') return
    this.state = 'failed'
    const [transaction = this] = this.#path
    try {
      if (this.#outer.joinable) this.#watchForLeftovers(transaction)
      const undone = this.#send('rollback to savepoint')
      if (this.#shared) transaction.spoiled ??= undidOthers(cause)
      await undone
      await this.#send('release savepoint')
    } catch {}
    this.#end('failed')
  }

  #send(command: string): Promise<unknown> {
    // The connection may by now be in someone else's hands.
    if (!this.#outer.joinable) throw transactionEnded()
    this.#sending = true
    try {
      return this.run(() => this.link(`${command} tandem_${this.#path.length}`))
    } finally {
      this.#sending = false
    }
  }

  /** The rest of a failed one's work still has its `tx`, whose statements would now commit with the transaction. */
  #watchForLeftovers(transaction: Scope): void {
    if (watched.has(transaction)) return
    watched.add(transaction)
    this.link.connection.statementListeners.add(() => {
      const from = scopeOf(this.key)
      if (!(from instanceof Savepoint) || from.#sending || from.#path[0] !== transaction) return
      if (from.#path.some(({ state }) => state === 'failed')) transaction.spoiled ??= wentOn()
    })
  }

  #end(state: 'ended' | 'failed'): void {
    this.state = state
    this.link.connection.statementListeners.delete(this.#onStatement)
    this.#endTurn()
  }

  readonly #onStatement = () => {
    const from = scopeOf(this.key)
    this.#shared ||= !(from instanceof Savepoint && from.#path.includes(this))
  }
}

const undidOthers = (cause: unknown) =>
  new TandemError(
    'transaction_managed',
    'A nested transaction failed, and its savepoint undid statements that ran beside it. Await it by itself',
    { cause },
  )

const wentOn = () =>
  new TandemError(
    'transaction_managed',
    'A nested transaction failed, and the rest of its work went on to use it. Let all of that settle before it throws',
  )

/** Runs `work` in a savepoint. */
export function nest<Tx, T>(
  outer: Scope<Tx>,
  work: (savepoint: Savepoint<Tx>) => T | PromiseLike<T>,
  isolationLevel?: string,
): Promise<T> {
  const savepoint = new Savepoint(outer)
  return savepoint.run(async () => {
    await savepoint.begin(isolationLevel)
    try {
      const value = await work(savepoint)
      await savepoint.release()
      return value
    } catch (error) {
      await savepoint.rollBack(error)
      throw error
    }
  })
}
