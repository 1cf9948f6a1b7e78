// Headers are CloudEvents extensions. sql/outbox/headers_problem.sql has the same rules for senders in SQL.

import { ATTRIBUTES, type Headers } from './envelope.ts'
import { isStorable } from './storable.ts'

const MAX_HEADER_BYTES = 8192

const NAME = /^[a-z0-9]+$/
const OF_CLOUD_EVENTS = 'specversion id source type time datacontenttype dataschema data data_base64'
const RESERVED = new Set([...OF_CLOUD_EVENTS.split(' '), ...ATTRIBUTES.map(({ wire }) => wire)])

const isReserved = (name: string) => RESERVED.has(name) || name.startsWith('tandem')

/** Why a sender may not give these, or undefined when it may. */
export function headersProblem(headers: Record<string, unknown>): string | undefined {
  let bytes = 0
  for (const [name, value] of Object.entries(headers)) {
    const header = `header ${JSON.stringify(name.slice(0, 100))}`
    if (!NAME.test(name)) return `${header} must be named with lower-case letters and digits only`
    if (isReserved(name)) return `${header} has a reserved name`
    if (typeof value !== 'string') return `${header} must be a string`
    if (!isStorable(value)) return `${header} contains NUL or a lone surrogate`
    bytes += name.length + Buffer.byteLength(value)
  }
  return bytes > MAX_HEADER_BYTES
    ? `the headers are ${bytes} bytes, over the limit of ${MAX_HEADER_BYTES}`
    : undefined
}

/** `JSON.parse` rounds a long number, and Node 20 does not show a reviver its digits. */
const parseNumbersAsText = (json: string): Record<string, unknown> =>
  JSON.parse(
    json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g, (token, number) =>
      number ? `"${token}"` : token,
    ),
  )

/** The extensions among an event's attributes, each as text. What PostgreSQL cannot store is left out. */
export function headersIn(attributes: Record<string, unknown>, eventJson?: string): Headers | null {
  const found: [string, string][] = []
  let asWritten: Record<string, unknown> | undefined
  for (const name in attributes) {
    let value = attributes[name]
    if (isReserved(name) || value == null || typeof value === 'object') continue
    if (eventJson && typeof value === 'number' && !Number.isSafeInteger(value)) {
      asWritten ??= parseNumbersAsText(eventJson)
      value = asWritten[name]
    } else if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
      // amqplib has rounded it already. Written out, its last digits would pass for the ones that were sent.
      value = Number(value.toPrecision(15)).toExponential()
    }
    if (isStorable(`${name} ${value}`)) found.push([name, `${value}`])
  }
  return found.length > 0 ? Object.fromEntries(found) : null
}
