import { TandemError } from '../errors.ts'

export interface SharedCall {
  key: string
  size: number
  reject(error: unknown): void
}

/** How a transaction ended. Its calls have been answered, unless they are to `retry`. */
export type CommitOutcome = 'committed' | 'failed' | 'retry'

interface QueuedCall<C> {
  call: C
  deadline: NodeJS.Timeout
  late: boolean
  running: boolean
}

const SLOW_BATCH_MS = 50
const MAX_BATCHES = 3
const MAX_ALONE = 3
const MAX_WAITING = 10_000
const MAX_WAITING_PER_KEY = 128

/**
 * Decides which calls share a transaction, and when. When a batch must retry, each of its keys is set aside in a
 * line of its own, which uses one connection at most. A key rejoins the batches once a call of it commits.
 */
export class CommitQueue<C extends SharedCall> {
  readonly #waiting: QueuedCall<C>[] = []
  readonly #lines = new Map<string, QueuedCall<C>[]>()
  /** The keys whose lines wait for a connection. */
  readonly #turns: string[] = []
  /** The running batches, each with whether it has become slow. */
  readonly #batches = new Set<{ slow: boolean }>()
  #alone = 0
  #unanswered = 0
  /** The latest batch had several calls. */
  #busy = false
  #starting: NodeJS.Immediate | undefined

  constructor(
    private readonly commit: (calls: C[]) => Promise<CommitOutcome>,
    private readonly limits: { batchSize: number; maxWaitMs: number },
  ) {}

  add(call: C): void {
    const line = this.#lines.get(call.key)
    if (this.#unanswered >= MAX_WAITING || (line?.length ?? 0) >= MAX_WAITING_PER_KEY) {
      throw new TandemError('overloaded', 'Too many callers are waiting for a shared commit')
    }
    const deadline = setTimeout(() => {
      waiter.late = true
      if (!waiter.running) this.#refuse(waiter)
    }, this.limits.maxWaitMs)
    const waiter = { call, deadline, late: false, running: false }
    this.#unanswered++
    ;(line ?? this.#waiting).push(waiter)
    if (!this.#busy) {
      this.#startWork()
      return
    }
    // Under load the first call of a burst would go alone. The rest have come by the end of this turn of the event loop.
    this.#starting ??= setImmediate(() => {
      this.#starting = undefined
      this.#startWork()
    })
  }

  #startWork(): void {
    for (const key of this.#turns.splice(0, MAX_ALONE - this.#alone)) void this.#runAlone(key)
    // One batch at a time makes the largest batches, and they never wait for each other. Only a slow one is overtaken.
    if (this.#batches.size >= MAX_BATCHES) return
    for (const { slow } of this.#batches) if (!slow) return
    const waiters = this.#takeBatch()
    if (waiters.length > 0) void this.#runBatch(waiters)
  }

  #takeBatch(): QueuedCall<C>[] {
    const batch: QueuedCall<C>[] = []
    let size = 0
    let taken = 0
    for (const waiter of this.#waiting) {
      if (size >= this.limits.batchSize) break
      taken++
      if (waiter.late) continue
      const line = this.#lines.get(waiter.call.key)
      ;(line ?? batch).push(waiter)
      if (!line) size += waiter.call.size
    }
    this.#waiting.splice(0, taken)
    return batch
  }

  async #runBatch(waiters: QueuedCall<C>[]): Promise<void> {
    this.#busy = waiters.length > 1
    const batch = { slow: false }
    const overtake = setTimeout(() => {
      batch.slow = true
      this.#startWork()
    }, SLOW_BATCH_MS)
    this.#batches.add(batch)
    if ((await this.#run(waiters)) === 'retry') for (const waiter of waiters) this.#setAside(waiter)
    this.#batches.delete(batch)
    clearTimeout(overtake)
    this.#startWork()
  }

  #setAside(waiter: QueuedCall<C>): void {
    const { key } = waiter.call
    if (this.#lines.get(key)?.push(waiter)) return
    this.#lines.set(key, [waiter])
    this.#turns.push(key)
  }

  /** Tries the first in a key's line. Unless that commits, its connection goes to the next key. */
  async #runAlone(key: string): Promise<void> {
    this.#alone++
    const line = this.#lines.get(key)?.filter(({ late }) => !late) ?? []
    this.#lines.set(key, line)
    const first = line.slice(0, 1)
    const ending = await this.#run(first)
    if (ending !== 'retry') line.splice(0, first.length)
    if (ending === 'committed' || line.length === 0) {
      this.#lines.delete(key)
      this.#waiting.unshift(...line)
    } else {
      this.#turns.push(key)
    }
    this.#alone--
    this.#startWork()
  }

  /** A call that is running outlives its deadline, because only the transaction's end tells what to answer. */
  async #run(waiters: QueuedCall<C>[]): Promise<CommitOutcome> {
    if (waiters.length === 0) return 'committed'
    for (const waiter of waiters) waiter.running = true
    const ending = await this.commit(waiters.map(({ call }) => call))
    for (const waiter of waiters) {
      waiter.running = false
      if (ending !== 'retry') this.#forget(waiter)
      else if (waiter.late) this.#refuse(waiter)
    }
    return ending
  }

  #refuse(waiter: QueuedCall<C>): void {
    this.#forget(waiter)
    const message = `Waited over ${this.limits.maxWaitMs} ms for a shared commit; nothing was written`
    waiter.call.reject(new TandemError('transaction_timeout', message))
  }

  #forget({ deadline }: QueuedCall<C>): void {
    clearTimeout(deadline)
    this.#unanswered--
  }
}
