import type { InboxRow } from './types.ts'

const ROOM_BYTES = 64 * 2 ** 20
const LITTLE_BYTES = 2 ** 20
/** What V8 takes for an empty object. So parsed JSON may weigh 20 times its text. */
const BYTES_PER_VALUE = 64

/** About the memory that these messages' payloads take. */
export function weigh(rows: InboxRow[]): number {
  const values = rows.map(({ data }) => data)
  let bytes = 0
  while (values.length > 0) {
    const value = values.pop()
    bytes += BYTES_PER_VALUE
    if (typeof value === 'string') bytes += value.length
    else if (Array.isArray(value)) for (const item of value) values.push(item)
    else if (typeof value === 'object' && value !== null) {
      for (const name in value) {
        bytes += name.length
        values.push(Reflect.get(value, name))
      }
    }
  }
  return bytes
}

interface Tenant {
  wake(): void
}

/** The memory that a process's subscriptions share for the messages that they have claimed. */
export class Room {
  readonly #held = new Map<Tenant, number>()
  readonly #waiting = new Set<Tenant>()
  #taken = 0

  /** A tenant may hold as much as it leaves free. One that holds little never waits for another's handlers. */
  admits(tenant: Tenant): boolean {
    const held = this.#held.get(tenant) ?? 0
    const fits = held < Math.max(LITTLE_BYTES, ROOM_BYTES - this.#taken)
    if (!fits) this.#waiting.add(tenant)
    return fits
  }

  /** Returns the function that gives it back, and wakes those who were not admitted. */
  take(tenant: Tenant, bytes: number): () => void {
    this.#add(tenant, bytes)
    return () => {
      this.#add(tenant, -bytes)
      for (const waiting of this.#waiting) waiting.wake()
      this.#waiting.clear()
    }
  }

  #add(tenant: Tenant, bytes: number): void {
    this.#held.set(tenant, (this.#held.get(tenant) ?? 0) + bytes)
    this.#taken += bytes
  }
}
