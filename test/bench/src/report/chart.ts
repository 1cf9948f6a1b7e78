import type { Comparison, Summary } from './results.ts'
import { formatNumber } from './table.ts'

const WIDTH = 720
const LEFT = 110
const BAR_WIDTH = 470
const GROUP_HEIGHT = 76

/** A pair of bars for each throughput that another implementation was measured on, each pair to its own scale. */
export function drawChart(comparisons: Comparison[]): string {
  const pairs = comparisons.flatMap(({ row, tandem, other, score }) =>
    tandem && other && score && row.unit === '/s' && /\.(peer|prisma)/.test(other.caseName)
      ? { row, tandem, other, score }
      : [],
  )
  const groups = pairs.map(({ row, tandem, other, score }, index) => {
    const x = (value: number) => (LEFT + (value / Math.max(tandem.max, other.max)) * BAR_WIDTH).toFixed(1)
    const bar = (label: string, { median, min, max }: Summary, y: number, colour: string) => [
      `<text x="${LEFT - 8}" y="${y + 13}" text-anchor="end">${label}</text>`,
      `<path d="M${LEFT} ${y + 9}H${x(median)}" stroke="${colour}" stroke-width="18"/>`,
      `<path d="M${x(min)} ${y + 9}H${x(max)}" stroke="#1f2328" stroke-width="2"/>`,
      `<text x="${x(max)}" dx="8" y="${y + 13}">${formatNumber(median)}/s</text>`,
    ]
    const top = 14 + index * GROUP_HEIGHT
    return [
      `<text x="16" y="${top + 13}" font-weight="600">${row.title}: ${formatNumber(score)}×</text>`,
      ...bar('Tandem', tandem, top + 22, '#3b82f6'),
      ...bar(row.againstTitle, other, top + 43, '#afb8c1'),
    ]
  })
  const height = 20 + pairs.length * GROUP_HEIGHT
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" role="img" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    '<title>Throughput of Tandem and of what it is compared with: medians, with their ranges</title>',
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    ...groups.flat(),
    '</svg>\n',
  ].join('\n')
}
