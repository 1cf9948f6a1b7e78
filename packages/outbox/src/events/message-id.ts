import { randomUUID } from 'node:crypto'

/** A version 7 UUID. Ids that grow with time keep inserts at one end of each index on them. */
export function timeOrderedId(): string {
  const time = Date.now().toString(16).padStart(12, '0')
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`
}
