import type { Filter } from '@tandem/outbox/admin'

const numbers = new Intl.NumberFormat('en', { maximumFractionDigits: 1 })

export const formatNumber = (value: number) => numbers.format(value)

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)

export const plural = (count: number, noun: string) =>
  `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`

/** `retries_exhausted` as `retries exhausted`. */
export const words = (code: string) => code.replaceAll('_', ' ')

export const placeName = (database: string, table: string) =>
  `the ${table === 'held' ? 'held table' : table} of ${database}`

export const typeAndVersion = ({ type, version }: { type: string; version: number }) =>
  version > 1 ? `${type} version ${version}` : type

/** Characters that draw nothing, pass for a space, or turn a line around. Those that join an emoji are seen in it. */
const UNSEEN =
  /(?![ \t\n])(?!(?<=\p{ExtPict}[\uFE0F\p{EMod}]?)(?:\uFE0F|\u200D\p{ExtPict}))[\p{Cc}\p{Cf}\p{Z}\p{DI}]/gu
const ESCAPES = /(?:\\u[\da-f]{4})+/g

/** As JSON spells them. */
const toEscapes = (text: string) =>
  text
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('')

/** Other people's text, with what the eye would miss spelt out. */
export const visible = (text: string) => text.replace(UNSEEN, toEscapes)

/** An id or a key on one line, so that no two look alike, and `unspelt` gets it back from a copy. */
export const spelt = (id: string) => visible(id.replace(/\\(?=u[\da-f]{4})|[\t\n]|^ | $/g, toEscapes))

/** What was typed or pasted into a field. An escape that `spelt` would not have written is somebody's own text. */
export const unspelt = (text: string) =>
  text.trim().replace(ESCAPES, (escapes) => {
    const meant: string = JSON.parse(`"${escapes}"`)
    return !meant.includes('\0') && meant.replace(UNSEEN, '').replace(/[\\ \t\n]/g, '') === ''
      ? meant
      : escapes
  })

/** The conditions of a filter, as `status parked, type a.b`. Empty for rows that were picked one by one. */
export function describeFilter({ ids, positions, except, ...conditions }: Filter): string {
  const parts = Object.entries(conditions).map(([name, value]) => `${name} ${spelt(String(value))}`)
  return [...parts, ...(except?.length ? [`except ${formatNumber(except.length)} unticked`] : [])].join(', ')
}

export const describeCount = ({ count, exact }: { count: number; exact: boolean }, noun: string) =>
  `${exact ? '' : 'at least '}${plural(count, noun)}`

export const capitalize = (text: string) => text.charAt(0).toUpperCase() + text.slice(1)

export function formatDuration(ms: number) {
  if (ms < 1000) return `${Math.round(ms)} ms`
  if (ms < 10_000) return `${formatNumber(ms / 1000)} s`
  if (ms < 120_000) return `${Math.floor(ms / 1000)} s`
  if (ms < 7_200_000) return `${Math.floor(ms / 60_000)} min`
  if (ms < 172_800_000) return `${Math.floor(ms / 3_600_000)} h`
  return `${Math.floor(ms / 86_400_000)} days`
}
