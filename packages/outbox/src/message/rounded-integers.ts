// JSON.parse rounds an integer beyond 2^53, and a handler would then act on somebody else's id. Once it is a number,
// such an integer looks like a float that was sent as one, such as 6.02e23. So the intake, which has the text, marks
// the message. The mark is stored, and stops it before each run: after a replay too, until an edit quotes the number.

import type { EventType, Payload } from './define-event.ts'
import { withoutDroppedFields } from './dropped-fields.ts'
import { type Headers, ROUNDED_HEADER } from './envelope.ts'
import { versionOf } from './versions.ts'

const LONG_INTEGER = /(?<![\d.])\d{16,}(?![\deE]|\.\d*[1-9])/g

/** The digits of an integer in `text` which is in `data` as a number that has other digits. */
export function findRounded(data: unknown, text: () => string): string | undefined {
  const large = new Set<number>()
  pathTo(data, (number) => void large.add(Math.abs(number)))
  if (large.size === 0) return undefined
  for (const [digits] of text().matchAll(LONG_INTEGER)) {
    const number = Number(digits)
    const kept = number.toExponential().replace(/\.|e.*/g, '')
    if (large.has(number) && digits !== kept.padEnd(digits.length, '0')) return digits
  }
  return undefined
}

/** Why no handler may see this message, if it has the mark. A field that the schema drops does no harm. */
export function roundedProblem(
  event: EventType,
  message: Payload & { headers: Headers | null },
): string | undefined {
  if (message.headers?.[ROUNDED_HEADER] === undefined) return undefined
  const path = pathTo(usedPartOf(event, message), () => true)
  if (path === undefined) return undefined
  return `data${path} is an integer that JavaScript would round. Have it sent as a string, or read it as one in decode. To run this message, edit it and put the exact digits in quotes`
}

function usedPartOf(event: EventType, { data, version }: Payload): unknown {
  if (!event.parse || version !== versionOf(event)) return data
  const json = JSON.stringify(data)
  const parsed = event.parse(JSON.parse(json))
  return parsed.problem === undefined
    ? JSON.parse(withoutDroppedFields(json, data, parsed.data, event.parse))
    : data
}

/** The way to the first number beyond 2^53 that `isWanted`. */
function pathTo(value: unknown, isWanted: (number: number) => unknown): string | undefined {
  if (typeof value === 'number')
    return Math.abs(value) > Number.MAX_SAFE_INTEGER && isWanted(value) ? '' : undefined
  if (typeof value !== 'object' || value === null) return undefined
  for (const [name, inner] of Object.entries(value)) {
    const rest = pathTo(inner, isWanted)
    if (rest !== undefined) return `.${name}${rest}`
  }
  return undefined
}
