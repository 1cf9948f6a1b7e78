import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { migrate } from '@tandem/outbox'
import type { Lab } from '../src/lab.ts'
import { median } from '../src/statistics.ts'
import { type Seed, Trial } from '../src/trial.ts'
import type { Cost } from './meter.ts'

const CREATE_ACCOUNTS = `
  create table accounts (id text primary key, cents integer not null, position bigint generated always as identity unique)`
const JOB_LIMIT_MS = 120_000

/** One of those in jobs.ts, and its input. */
export interface Job {
  name: string
  count: number
  warmUp: number
  [input: string]: unknown
}

/** The databases and processes of one section. */
export class Session {
  readonly #trial: Trial
  readonly #processes = new Map<boolean, ChildProcess>()
  #databases = 0

  constructor(
    private readonly lab: Lab,
    private readonly name: string,
    readonly runs: number,
  ) {
    this.#trial = new Trial(lab, name)
  }

  /** Gives the part of a job that names the database. */
  async createDatabase(seed?: Seed) {
    const database = `${this.name}_${++this.#databases}`
    const { url } = await this.#trial.createDatabase(database, async (empty) => {
      await migrate(empty.url)
      await empty.client.query(CREATE_ACCOUNTS)
      await seed?.(empty)
    })
    return { database, url }
  }

  /** Runs the jobs in turn, several times over, and gives each one's medians. A first, short round warms V8 up. */
  async alternate(jobs: Job[]): Promise<Cost[]> {
    for (const job of jobs) await this.#run({ ...job, count: job.warmUp })
    const rounds: Cost[][] = []
    while (rounds.length < this.runs) {
      const round = []
      for (const job of jobs) round.push(await this.#run(job))
      rounds.push(round)
    }
    return jobs.map((_job, at) => {
      const middle = (figure: keyof Cost) => median(rounds.map((round) => round[at][figure]))
      return { us: middle('us'), cpuUs: middle('cpuUs'), nodeUs: middle('nodeUs') }
    })
  }

  /** Tandem's AsyncLocalStorage slows every promise of its process, so work with no Tandem has a process of its own. */
  async #run(job: Job): Promise<Cost> {
    const { postgres, rabbitmq } = this.lab
    const alone = job.name === 'alone'
    const child = this.#processes.get(alone) ?? fork(new URL('jobs.ts', import.meta.url))
    this.#processes.set(alone, child)
    child.send({ ...job, amqpUrl: rabbitmq.url, postgresPid: postgres.pid, rabbitmqPid: rabbitmq.pid })
    const ended = new AbortController()
    const limit = setTimeout(() => child.kill(), JOB_LIMIT_MS)
    child.once('exit', () => ended.abort())
    try {
      return (await once(child, 'message', ended))[0]
    } catch {
      throw new Error(`This job failed, or took too long: ${JSON.stringify({ ...job, url: undefined })}`)
    } finally {
      clearTimeout(limit)
      child.removeAllListeners('exit')
    }
  }

  async close(): Promise<void> {
    for (const child of this.#processes.values()) child.kill()
    await this.#trial.close()
  }
}
