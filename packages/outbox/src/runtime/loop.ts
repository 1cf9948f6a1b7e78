// Background work is a loop that repeats one duty, and that no failure ends. This folder has what such work needs
// besides: clocks, logs, spans, the heartbeat and retention.

import { setMaxListeners } from 'node:events'
import { describeError } from './describe-error.ts'
import type { Logger } from './logger.ts'
import { backoffMs, pause } from './time.ts'
import { untraced } from './tracing.ts'

/** The pace of a loop that something else wakes. */
export const WHEN_WOKEN = 3_600_000

interface LoopOptions {
  duty: string
  logger: Logger
  /** How long to wait for a wake-up before passing anyway. */
  everyMs: number
  /** One round of the duty. It returns true when more work is waiting. */
  pass: (stopping: AbortSignal) => Promise<unknown>
}

/** Repeats one duty until it is stopped. A failure is logged once, and retried with backoff. */
export class Loop {
  readonly #options: LoopOptions
  readonly #stopping = new AbortController()
  #running: Promise<void> | undefined
  #woken = false
  #endWait: (() => void) | undefined

  constructor(options: LoopOptions) {
    this.#options = options
    setMaxListeners(0, this.#stopping.signal)
  }

  get stopping(): AbortSignal {
    return this.#stopping.signal
  }

  start(): void {
    this.#running ??= untraced(() => this.#run())
  }

  /** Asks for a pass that begins after this call. Many calls make one pass. */
  wake = (): void => {
    this.#woken = true
    this.#endWait?.()
  }

  async stop(): Promise<void> {
    this.#stopping.abort()
    this.wake()
    await this.#running
  }

  async #run(): Promise<void> {
    const { duty, logger, pass } = this.#options
    const { signal } = this.#stopping
    let failures = 0
    let lastError = ''
    while (!signal.aborted) {
      this.#woken = false
      const startedAt = performance.now()
      try {
        const more = await pass(signal)
        if (failures > 0) logger.info({ duty }, 'background duty recovered')
        failures = 0
        if (more !== true && !this.#woken) await this.#wait()
      } catch (thrown) {
        if (signal.aborted) return
        // A pass that holds a connection ends only by failing. After a long one, this is a new failure.
        if (performance.now() - startedAt > 30_000) failures = 0
        const { error } = describeError(thrown)
        if (failures === 0 || error !== lastError)
          logger.warn({ duty, error }, 'background duty failed, retrying')
        lastError = error
        await pause(backoffMs(++failures, 100, 2000), signal)
      }
    }
  }

  #wait(): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer)
        this.#endWait = undefined
        resolve()
      }
      const timer = setTimeout(end, this.#options.everyMs)
      this.#endWait = end
    })
  }
}
