import type { Row } from '../rows.ts'
import type { Comparison, Summary } from './results.ts'

export const formatNumber = (value: number) =>
  value.toLocaleString('en-US', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 })

function formatSummary(summary: Summary | undefined, unit: string): string {
  if (!summary) return ''
  const range =
    summary.min === summary.max ? '' : ` (${formatNumber(summary.min)}–${formatNumber(summary.max)})`
  return `${formatNumber(summary.median)}${unit}${range}`
}

function formatTarget({ against, unit }: Row, target: NonNullable<Row['target']>): string {
  const suffix = against.length > 0 ? '×' : unit
  return 'atLeast' in target ? `≥ ${target.atLeast}${suffix}` : `≤ ${target.atMost}${suffix}`
}

/** Markdown, padded so that it also reads well on a terminal. */
export function formatTable(header: string[], body: string[][]): string {
  const widths = header.map((title, column) =>
    Math.max(title.length, ...body.map((cells) => cells[column]?.length ?? 0)),
  )
  return [header, widths.map((width) => '-'.repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n')
}

const figuresOf = ({ row, tandem, other, score }: Pick<Comparison, 'row' | 'tandem' | 'other' | 'score'>) => [
  row.title,
  formatSummary(tandem, row.unit),
  other ? `${row.againstTitle}: ${formatSummary(other, row.unit)}` : '',
  other && score !== undefined ? `${formatNumber(score)}×` : '',
]

export function formatComparisons(comparisons: Comparison[]): string {
  return formatTable(
    ['Work', 'Tandem', 'Compared with', 'Ratio', 'Target', 'Peer’s default', 'Peak MiB'],
    comparisons.map(({ row, tandem, other, peerDefault, score, verdict }) => [
      ...figuresOf({ row, tandem, other, score }),
      row.target ? `${formatTarget(row, row.target)}: ${verdict}` : 'none',
      formatSummary(peerDefault, row.unit),
      [tandem, other?.caseName.endsWith('.tandem') ? undefined : other]
        .flatMap((side) => (side?.memoryMiB ? Math.round(side.memoryMiB) : []))
        .join(' / '),
    ]),
  )
}

/** For the manual, which gives figures and no targets. */
export function formatFigures(comparisons: Comparison[]): string {
  return formatTable(['Work', 'Tandem', 'Compared with', 'Ratio'], comparisons.map(figuresOf))
}
