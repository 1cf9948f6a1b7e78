import { mkdir } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { findFreePorts } from '@tandem/servers'
import { Argument, Command, InvalidArgumentError } from 'commander'
import { PEER_WORK } from './cases.ts'
import { LAB_PORTS, openLab } from './lab.ts'
import { compare } from './report/results.ts'
import { formatComparisons } from './report/table.ts'
import { writeDocs } from './report/write-docs.ts'
import { casesOf, ROWS } from './rows.ts'
import { runCases, tunePeer } from './run.ts'

interface Options {
  runs?: number
  only?: string
  scale: number
  port?: number
  full?: true
  profile?: true
  tune?: true
  docs?: string[]
}

function positive(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text)
  throw new InvalidArgumentError('It must be a number above 0.')
}

function whole(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text)
  throw new InvalidArgumentError('It must be a whole number above 0.')
}

async function bench(names: string[], options: Options): Promise<void> {
  if (options.docs) return writeDocs(options.docs)
  const { only, scale, full = false, profile = false, tune } = options
  const rows = ROWS.filter(({ name }) => names.length === 0 || names.includes(name))
  const cases = casesOf(rows).filter((name) => tune || name.split('.')[1]?.includes(only ?? ''))
  const works = Object.keys(PEER_WORK).filter((work) => cases.includes(`${work}.peer-best`))
  if ((tune ? works : cases).length === 0) throw new Error('These rows have no such side')

  const started = new Date().toISOString().slice(0, 19).replaceAll(':', '-')
  const folder = fileURLToPath(new URL(`../results/${started}`, import.meta.url))
  await mkdir(folder, { recursive: true })
  const lab = await openLab({
    folder,
    port: options.port ?? (await findFreePorts(LAB_PORTS)),
    scale,
    full,
    profile,
  })
  // The servers' data runs to gigabytes, so an interrupted run removes it too.
  let closing: Promise<void> | undefined
  const close = () => (closing ??= lab.close())
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => close().finally(() => process.exit(130)))
  console.error(lab.machine)
  try {
    if (tune) return await tunePeer(lab, works, options.runs ?? 1, only)
    const results = await runCases(lab, cases, options.runs ?? (profile ? 1 : 3))
    const comparisons = rows.map((row) => compare(results, row))
    console.log(`\n${formatComparisons(comparisons)}\n`)
    const bad = scale === 1 ? ['failed', 'missed'] : ['failed']
    if (comparisons.some(({ verdict }) => bad.includes(verdict))) process.exitCode = 1
  } finally {
    await close()
    console.error(`Figures, logs and profiles are in ${folder}`)
  }
}

await new Command('pnpm bench')
  .description('Measures Tandem against its targets, on servers of its own. See test/bench/README.md.')
  .addArgument(
    new Argument('[rows...]', 'all, if none is named').choices([...new Set(ROWS.map(({ name }) => name))]),
  )
  .option('--runs <count>', 'runs of each side (default: 3, or 1 with --tune or --profile)', whole)
  .option(
    '--only <side>',
    'part of a side’s name, such as tandem, peer, by-hand or pg-boss; with --tune, parts of names',
  )
  .option('--scale <factor>', 'multiplies backlogs and durations, for a quick trial', positive, 1)
  .option('--full', 'lets slow sides drain their whole backlog')
  .option('--profile', 'saves a CPU profile of each process, and the costliest statements')
  .option('--tune', "tries all the peer's settings, and saves the best in peer-best.json")
  .option('--docs <results.json...>', 'runs nothing, and writes these results into docs/performance.md')
  .option('--port <first>', `the first of ${LAB_PORTS} ports to use (default: any that are free)`, whole)
  .action(bench)
  .parseAsync()
  .catch((error: Error) => {
    console.error(error.message)
    process.exit(1)
  })
