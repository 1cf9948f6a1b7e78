import { readFile, writeFile } from 'node:fs/promises'
import { casesOf, ROWS } from '../rows.ts'
import { drawChart } from './chart.ts'
import { compare, type Results } from './results.ts'
import { formatFigures } from './table.ts'

const DOCS = new URL('../../../../docs/', import.meta.url)
const GENERATED = /(?<=<!-- results -->\n)[\s\S]*(?=<!-- \/results -->)/

/** Rewrites the table and the chart. Each row comes whole from the last file that has all its sides. */
export async function writeDocs(files: string[]): Promise<void> {
  const all: Results[] = await Promise.all(
    files.map(async (file) => JSON.parse(await readFile(file, 'utf8'))),
  )
  if (all.some(({ scale, profile }) => scale !== 1 || profile))
    throw new Error('Scaled or profiled runs are not for the docs')
  const used = ROWS.flatMap((row) => {
    const results = all.findLast(({ cases }) => casesOf([row]).every((name) => name in cases))
    return results ? { row, results } : []
  })
  if (used.length === 0) throw new Error('These results hold no complete row')
  const comparisons = used.map(({ row, results }) => compare(results, row))
  const distinct = (values: unknown[]) => [...new Set(values)].join(' or ')
  const fact = (name: 'date' | 'commit' | 'machine') => distinct(used.map(({ results }) => results[name]))
  const runs = distinct(used.map(({ row, results }) => results.cases[row.tandem[0]]?.runs.length))
  const section = [
    `Median and range of ${runs} runs, on ${fact('date')}, at commit ${fact('commit')}. Everything shared one machine: ${fact('machine')}.`,
    '![Throughput of Tandem and of what it is compared with](performance.svg)',
    formatFigures(comparisons),
  ].join('\n\n')
  const page = new URL('performance.md', DOCS)
  await writeFile(
    page,
    (await readFile(page, 'utf8')).replace(GENERATED, () => `\n${section}\n\n`),
  )
  await writeFile(new URL('performance.svg', DOCS), drawChart(comparisons))
}
