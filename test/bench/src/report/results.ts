import type { Row, Source } from '../rows.ts'
import { median } from '../statistics.ts'
import type { Figures } from '../trial.ts'

export interface Results {
  date: string
  commit: string
  machine: string
  scale: number
  profile: boolean
  peerBest: Record<string, string>
  /** By case: the figures of each run that passed its checks, and why the others failed. */
  cases: Record<string, { runs: Figures[]; failures: string[] }>
}

export interface Summary {
  caseName: string
  median: number
  min: number
  max: number
  memoryMiB: number
}

export interface Comparison {
  row: Row
  tandem: Summary | undefined
  other: Summary | undefined
  peerDefault: Summary | undefined
  /** The ratio of the medians, or the figure itself where the target is absolute. */
  score: number | undefined
  verdict: 'met' | 'missed' | 'failed' | 'not compared'
}

function summarise({ cases }: Results, [caseName, figure]: Source): Summary | undefined {
  const runs = cases[caseName]?.runs ?? []
  if (runs.length === 0) return undefined
  const values = runs.map((run) => run[figure] ?? Number.NaN)
  const memoryMiB = Math.max(...runs.map((run) => run.memoryMiB ?? Number.NaN))
  return { caseName, median: median(values), min: Math.min(...values), max: Math.max(...values), memoryMiB }
}

export function compare(results: Results, row: Row): Comparison {
  const { target } = row
  const tandem = summarise(results, row.tandem)
  const others = row.against
    .flatMap((source) => summarise(results, source) ?? [])
    .sort((a, b) => a.median - b.median)
  const other = !target || 'atLeast' in target ? others.at(-1) : others[0]
  const peerDefault = others.find(({ caseName }) => caseName.endsWith('.peer-default'))
  const divisor = row.against.length === 0 ? 1 : other?.median
  const score = tandem && divisor !== undefined ? tandem.median / divisor : undefined

  function judge(): Comparison['verdict'] {
    if ([row.tandem, ...row.against].some(([name]) => results.cases[name]?.failures.length)) return 'failed'
    if (score === undefined || !target) return 'not compared'
    if ('atLeast' in target) return score >= target.atLeast ? 'met' : 'missed'
    return score <= target.atMost ? 'met' : 'missed'
  }
  return { row, tandem, other, peerDefault, score, verdict: judge() }
}
