import { appendFile, open, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { type Child, startChild } from '@tandem/servers'
import pg from 'pg'
import type { Lab } from './lab.ts'
import { sum } from './statistics.ts'
import { cpuMs, peakMemoryMiB } from './usage.ts'

/** What one run measured, by name. */
export type Figures = Record<string, number>

export interface Database {
  url: string
  client: pg.Client
  /** The first column of the first row. */
  number(sql: string): Promise<number>
}

export type Seed = (database: Database) => Promise<unknown>

const PATIENCE_MS = 60_000

/** One run of one side: its databases, queues and processes, none of which outlives it. */
export class Trial {
  readonly #processes = new Map<string, Child>()
  readonly #undo: (() => Promise<unknown>)[] = []
  #nextPort: number

  constructor(
    readonly lab: Lab,
    readonly name: string,
  ) {
    this.#nextPort = lab.firstHttpPort
  }

  scaled = (amount: number) => Math.ceil(amount * this.lab.scale)
  takePort = () => this.#nextPort++
  onClose = (undo: () => Promise<unknown>) => void this.#undo.push(undo)

  /** With a `template` name, the seeding is done once and later runs get a copy. */
  async createDatabase(name: string, seed: Seed, template?: string): Promise<Database> {
    const { admin, templates } = this.lab
    if (template && !templates.has(template)) {
      await admin.query(`create database "${template}"`)
      const original = await this.#connect(template)
      await fill(original, seed).finally(() => original.client.end())
      templates.add(template)
    }
    await admin.query(
      `create database ${name} ${template ? `template "${template}" strategy file_copy` : ''}`,
    )
    const database = await this.#connect(name)
    this.onClose(async () => {
      await database.client.end()
      await admin.query('select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = $1', [
        name,
      ])
      await admin.query(`drop database ${name} with (force)`)
    })
    if (!template) await fill(database, seed)
    await admin.query('checkpoint')
    return database
  }

  async #connect(name: string): Promise<Database> {
    const url = new URL(name, this.lab.postgres.url).href
    const client = new pg.Client(url).on('error', () => {})
    await client.connect()
    const number = async (text: string) =>
      Number((await client.query({ text, rowMode: 'array' })).rows[0]?.[0])
    return { url, client, number }
  }

  /** Starts a file of `programs/`, which gets `input` as its one argument. */
  startProgram(role: string, program: string, input: object): Promise<void> {
    return this.#start(role, new URL(`programs/${program}.js`, import.meta.url), [JSON.stringify(input)], {})
  }

  /** Starts a service as shipped, with no setting but where things are. Returns its port. */
  async startService(role: string, service: string, databaseUrl: string, topology?: object): Promise<number> {
    const port = this.takePort()
    const topologyFile = join(this.lab.folder, `${role}.topology.json`)
    if (topology) await writeFile(topologyFile, JSON.stringify(topology))
    const [folder, ...args] =
      service === 'console' ? ['packages/cli', 'serve', service] : [`services/${service}`]
    await this.#start(role, new URL(`../../../${folder}/dist/main.js`, import.meta.url), args, {
      PORT: String(port),
      DATABASE_URL: databaseUrl,
      AMQP_URL: this.lab.rabbitmq.url,
      TOPOLOGY_FILE: topologyFile,
      PIPELINE_KEYS: 'true',
    })
    return port
  }

  async #start(role: string, main: URL, args: string[], env: NodeJS.ProcessEnv): Promise<void> {
    const { folder, profile } = this.lab
    const flags = profile
      ? ['--cpu-prof', `--cpu-prof-dir=${folder}`, `--cpu-prof-name=${this.name}.${role}.cpuprofile`]
      : []
    const log = await open(this.#logOf(role), 'a')
    const child = await startChild(process.execPath, [...flags, fileURLToPath(main), ...args], {
      env,
      stdio: ['ignore', log.fd, log.fd],
    }).finally(() => log.close())
    this.#processes.set(role, child)
  }

  #logOf = (role: string) => join(this.lab.folder, `${this.name}.${role}.log`)

  assertRunning = (): void => {
    for (const [role, child] of this.#processes) {
      if (!child.running) throw new Error(`${role} ended; see ${this.#logOf(role)}`)
    }
  }

  async waitFor(
    what: string,
    probe: () => Promise<unknown>,
    everyMs = 20,
    patienceMs = PATIENCE_MS,
  ): Promise<void> {
    const deadline = performance.now() + patienceMs
    while (!(await probe())) {
      this.assertRunning()
      if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}`)
      await sleep(everyMs)
    }
  }

  waitUntilReady(port: number): Promise<void> {
    const ask = () =>
      fetch(`http://127.0.0.1:${port}/readyz`).then((answer) => answer.text().then(() => answer.ok))
    return this.waitFor(`port ${port}`, () => ask().catch(() => false), 100)
  }

  /** Call at the start of the timed part, and call the result at its end, with the messages handled. */
  async startMeter(): Promise<(messages: number) => Promise<Figures>> {
    const { admin, postgres, rabbitmq, profile } = this.lab
    const pids = [...this.#processes.values()].map(({ pid }) => pid)
    if (profile) await admin.query('select pg_stat_statements_reset()')
    const meters = Object.entries({
      nodeCpuUs: pids,
      postgresCpuUs: [postgres.pid],
      rabbitmqCpuUs: [rabbitmq.pid],
    }).map(([name, group]) => ({ name, group, before: cpuMs(group) }))
    return async (messages) => {
      const spent = meters.map(
        ({ name, group, before }) => [name, ((cpuMs(group) - before) * 1000) / messages] as const,
      )
      const memoryMiB = sum(pids.map(peakMemoryMiB))
      if (profile) await this.#saveStatements()
      return { cpuUs: sum(spent.map(([, us]) => us)), ...Object.fromEntries(spent), memoryMiB }
    }
  }

  /** The highest resident size of each process so far, and the largest of them. */
  peaks(): Figures {
    const peaks = [...this.#processes].map(([role, { pid }]) => [`${role}MiB`, peakMemoryMiB(pid)] as const)
    return { largestMiB: Math.max(...peaks.map(([, peak]) => peak)), ...Object.fromEntries(peaks) }
  }

  async #saveStatements(): Promise<void> {
    const { rows } = await this.lab.admin.query<{ line: string }>(
      `select format('%8s ms %8s calls %8s rows %9s blocks %6s kB WAL  %s%s', round(total_exec_time), calls, rows,
         shared_blks_hit + shared_blks_read, round(wal_bytes / 1024), case when not toplevel then '(nested) ' end,
         left(regexp_replace(query, '\\s+', ' ', 'g'), 160)) as line
       from pg_stat_statements order by total_exec_time desc limit 25`,
    )
    await appendFile(
      join(this.lab.folder, `${this.name}.statements.txt`),
      `${rows.map(({ line }) => line).join('\n')}\n\n`,
    )
  }

  async stop(roles = [...this.#processes.keys()]): Promise<void> {
    await Promise.all(roles.map((role) => this.#processes.get(role)?.stop()))
    for (const role of roles) this.#processes.delete(role)
  }

  async close(): Promise<void> {
    await this.stop()
    for (const undo of this.#undo.toReversed()) await undo()
  }
}

async function fill(database: Database, seed: Seed): Promise<void> {
  await seed(database)
  // Only tables with rows: statistics that call a table empty would spoil the plans of whoever fills it.
  const { rows } = await database.client.query(
    'select relid::regclass as name from pg_stat_user_tables where pg_relation_size(relid) > 0',
  )
  for (const { name } of rows) await database.client.query(`vacuum analyze ${name}`)
}
