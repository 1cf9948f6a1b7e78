import { setTimeout as sleep } from 'node:timers/promises'

/** Doubles with each failure up to a ceiling. The upper half is random, so that processes spread out. */
export function backoffMs(failures: number, firstMs: number, maxMs: number): number {
  const ceiling = Math.min(maxMs, firstMs * 2 ** (failures - 1))
  return Math.round(ceiling / 2 + (Math.random() * ceiling) / 2)
}

/** Sleeps, but returns early when the signal aborts. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => {})
}

/** Waits until the work has ended in either way, but no longer than `ms`. */
export async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  const ended = new AbortController()
  await Promise.race([work.catch(() => {}), pause(ms, ended.signal)])
  ended.abort()
}

/** The deadlines that each signal cancels. They share one listener, since a listener is dear to add and to remove. */
const cancelledBy = new WeakMap<AbortSignal, Set<Deadline>>()

/** A time limit for work that may never return. It can be set anew for each of the work's stages. */
export class Deadline {
  passed = false
  reason: unknown
  #controller: AbortController | undefined
  readonly #racing: ((reason: unknown) => void)[] = []
  #timer: NodeJS.Timeout | undefined
  #cleared = false

  /** `onPassed` runs before the work learns of it. `cancel` makes the deadline pass at once. */
  constructor(
    private readonly cancel?: AbortSignal,
    private readonly onPassed?: () => void,
  ) {
    if (!cancel) return
    cancel.throwIfAborted()
    if (cancelledBy.get(cancel)?.add(this)) return
    const deadlines = new Set<Deadline>([this])
    cancelledBy.set(cancel, deadlines)
    cancel.addEventListener('abort', () => {
      for (const deadline of deadlines) deadline.#pass(cancel.reason)
    })
  }

  /** Made when first asked for: most work never looks at it, and it costs more than all the rest. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController()
    if (this.passed) this.#controller.abort(this.reason)
    return this.#controller.signal
  }

  throwIfPassed(): void {
    if (this.passed) throw this.reason
  }

  /** Throws if the deadline has passed, so that work which was given up begins no further stage. */
  set(ms: number, error: () => Error): void {
    this.throwIfPassed()
    clearTimeout(this.#timer)
    if (!this.#cleared) this.#timer = setTimeout(() => this.#pass(error()), ms)
  }

  race<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      work.then(resolve, reject)
      if (this.passed) reject(this.reason)
      else this.#racing.push(reject)
    })
  }

  clear(): void {
    this.#cleared = true
    clearTimeout(this.#timer)
    if (this.cancel) cancelledBy.get(this.cancel)?.delete(this)
  }

  #pass(reason: unknown): void {
    this.clear()
    this.passed = true
    this.reason = reason
    this.onPassed?.()
    for (const reject of this.#racing) reject(reason)
    this.#controller?.abort(reason)
  }
}

/** When the time is up or `cancel` aborts, this rejects and the work's own signal aborts with the same reason. */
export async function withDeadline<T>(
  limit: { ms: number; error: () => Error; cancel?: AbortSignal | undefined },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new Deadline(limit.cancel)
  deadline.set(limit.ms, limit.error)
  try {
    return await deadline.race(work(deadline.signal))
  } finally {
    deadline.clear()
  }
}

/** Whole milliseconds, close to `Date.now()`, that go on evenly when the machine's clock is set. */
export const steadyNow = (): number => Math.floor(performance.timeOrigin + performance.now())
