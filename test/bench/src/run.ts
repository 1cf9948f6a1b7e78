import { execFileSync } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Case, listCases, PEER_WORK } from './cases.ts'
import type { Lab } from './lab.ts'
import { PEER_SETTINGS, readPeerBest, savePeerBest } from './peer/settings.ts'
import type { Results } from './report/results.ts'
import { formatNumber, formatTable } from './report/table.ts'
import { median } from './statistics.ts'
import { Trial } from './trial.ts'

/** Runs each case once per round, so that the sides alternate and share whatever the machine does meanwhile. */
async function alternate(
  lab: Lab,
  cases: [string, Case][],
  rounds: number,
  save: (found: Results['cases']) => Promise<void>,
) {
  const found: Results['cases'] = {}
  for (let round = 1; round <= rounds; round++) {
    for (const [name, run] of cases) {
      found[name] ??= { runs: [], failures: [] }
      const trial = new Trial(lab, name)
      const startMs = performance.now()
      let outcome: string
      try {
        const figures = await run(trial)
        found[name].runs.push(figures)
        outcome = Object.entries(figures)
          .map(([figure, value]) => `${figure} ${formatNumber(value)}`)
          .join('  ')
      } catch (error) {
        found[name].failures.push(String(error))
        outcome = `FAILED: ${error}`
      }
      await trial.close()
      console.error(
        `${round}/${rounds} ${name} (${Math.round((performance.now() - startMs) / 1000)} s)  ${outcome}`,
      )
      await save(found)
    }
  }
  return found
}

export async function runCases(lab: Lab, names: string[], rounds: number): Promise<Results> {
  const peerBest = readPeerBest()
  const known = listCases(peerBest)
  const commit = execFileSync('git', ['describe', '--always', '--dirty'], { encoding: 'utf8' }).trim()
  const { machine, scale, profile } = lab
  const facts = { date: new Date().toISOString().slice(0, 10), commit, machine, scale, profile, peerBest }
  const save = (cases: Results['cases']) =>
    writeFile(join(lab.folder, 'results.json'), JSON.stringify({ ...facts, cases }, null, 2))
  return {
    ...facts,
    cases: await alternate(
      lab,
      names.map((name) => [name, known[name] as Case]),
      rounds,
      save,
    ),
  }
}

/** Ranks the peer's settings on each kind of work. Only a whole sweep at full size replaces the saved winner. */
export async function tunePeer(lab: Lab, works: string[], rounds: number, only = ''): Promise<void> {
  for (const [work, run] of Object.entries(PEER_WORK).filter(([work]) => works.includes(work))) {
    const timed = work === 'latency'
    const cases = Object.entries(PEER_SETTINGS)
      .filter(
        ([name, { listener }]) =>
          only.split(',').some((part) => name.includes(part)) && (!timed || listener === 'replication'),
      )
      .map(([name, peer]): [string, Case] => [`${work}.${name}`, (trial) => run(trial, peer)])
    const found = await alternate(lab, cases, rounds, (soFar) =>
      writeFile(join(lab.folder, `tune-${work}.json`), JSON.stringify(soFar, null, 2)),
    )
    const figure = timed ? 'p50Ms' : 'rate'
    const ranking = Object.entries(found)
      .filter(([, { failures }]) => failures.length === 0)
      .map(([name, { runs }]) => {
        const middle = (of: string) => median(runs.map((figures) => figures[of] ?? Number.NaN))
        return { name: name.slice(work.length + 1), score: middle(figure), cpuUs: middle('cpuUs') }
      })
      .sort((a, b) => (timed ? a.score - b.score : b.score - a.score))
    const lines = ranking.map(({ name, score, cpuUs }) => [name, formatNumber(score), formatNumber(cpuUs)])
    console.log(`\n${formatTable([work, figure, 'CPU µs per message'], lines)}\n`)
    if (ranking[0] && lab.scale === 1 && !only) savePeerBest(work, ranking[0].name)
  }
}
