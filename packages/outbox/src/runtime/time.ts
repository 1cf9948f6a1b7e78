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

/**
 * Runs work that may never return. When the time is up or `cancel` aborts, this rejects and the
 * work's own signal aborts with the same reason.
 */
export function withDeadline<T>(
  limit: { ms: number; error: () => Error; cancel?: AbortSignal | undefined },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    limit.cancel?.throwIfAborted()
    const controller = new AbortController()
    const cleanUp = () => {
      clearTimeout(timer)
      limit.cancel?.removeEventListener('abort', onCancel)
    }
    const abort = (reason: unknown) => {
      cleanUp()
      reject(reason)
      controller.abort(reason)
    }
    const onCancel = () => abort(limit.cancel?.reason)
    const timer = setTimeout(() => abort(limit.error()), limit.ms)
    limit.cancel?.addEventListener('abort', onCancel)
    work(controller.signal).then(resolve, reject).finally(cleanUp)
  })
}
