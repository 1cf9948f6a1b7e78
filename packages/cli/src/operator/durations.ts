import { InvalidArgumentError } from 'commander'

const unitsMs: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1_000, ms: 1 }
const duration = /^(\d{1,5}(?:\.\d+)?)(ms|s|m|h|d)$/

export function parseDuration(text: string): number {
  const [, amount, unit = ''] = duration.exec(text) ?? []
  const unitMs = unitsMs[unit]
  if (!unitMs) throw new InvalidArgumentError('Give a number and a unit, such as 30s, 15m, 2h or 7d.')
  return Number(amount) * unitMs
}

/** A duration is that long ago. Anything else is left for the library to check as a time. */
export const parseSince = (text: string) =>
  duration.test(text) ? new Date(Date.now() - parseDuration(text)).toISOString() : text

export function formatDuration(ms: number | null): string | null {
  if (ms === null) return null
  const [unit, unitMs] = Object.entries(unitsMs).find(([, size]) => ms >= 2 * size) ?? ['ms', 1]
  return `${Math.floor(ms / unitMs)}${unit}`
}
