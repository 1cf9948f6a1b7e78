import { overloaded } from './problem.ts'

/** Up to this size, requests are bounded by their number, and never wait for a large one. */
export const SMALL_BYTES = 16 * 1024

/** Lets large requests through in order of arrival, while their bytes together are within a limit. */
export class ByteLine {
  readonly #inside = new Map<object, number>()
  readonly #waiting = new Map<object, { bytes: number; enter(): void; refuse(error: Error): void }>()
  #insideBytes = 0
  #waitingBytes = 0

  /** With more than `maxBytes` inside and waiting, it refuses. */
  constructor(
    private readonly limit: number,
    private readonly maxBytes: number,
  ) {}

  /** A request counts as half the limit at most, so that one which takes long does not stop the line. */
  async enter(request: object, size: number): Promise<void> {
    if (size <= SMALL_BYTES || this.#inside.has(request)) return
    const bytes = Math.min(size, this.limit / 2)
    if (this.#insideBytes + this.#waitingBytes + bytes > this.maxBytes) throw overloaded()
    this.#waitingBytes += bytes
    await new Promise<void>((enter, refuse) => {
      this.#waiting.set(request, { bytes, enter, refuse })
      this.#admit()
    })
  }

  leave(request: object): void {
    const waiting = this.#waiting.get(request)
    waiting?.refuse(overloaded())
    this.#waitingBytes -= waiting?.bytes ?? 0
    this.#insideBytes -= this.#inside.get(request) ?? 0
    if (this.#waiting.delete(request) || this.#inside.delete(request)) this.#admit()
  }

  #admit(): void {
    for (const [request, { bytes, enter }] of this.#waiting) {
      if (this.#insideBytes + bytes > this.limit) return
      this.#waiting.delete(request)
      this.#waitingBytes -= bytes
      this.#inside.set(request, bytes)
      this.#insideBytes += bytes
      enter()
    }
  }
}
