// What people would pick in place of a plain handler, and the bare work as the limit. Each applies 8 at a time.

import { setTimeout as sleep } from 'node:timers/promises'
import { DBOS } from '@dbos-inc/dbos-sdk'
import { Logger, run, runMigrations } from 'graphile-worker'
import pg from 'pg'
import { PgBoss } from 'pg-boss'
import { APPLY_ONE } from './ledger.ts'
import { PAD } from './messages.ts'

export const AT_ONCE = 8

interface Job {
  key: string
  seq: number
  pad: string
}

export interface Rival {
  keepsOrder: boolean
  seed(pool: pg.Pool, jobs: Job[]): Promise<unknown>
  work(pool: pg.Pool, jobs: () => Job[]): Promise<unknown>
}

export const listJobs = (count: number, keys: number): Job[] =>
  Array.from({ length: count }, (_, n) => ({ key: `k${n % keys}`, seq: Math.floor(n / keys) + 1, pad: PAD }))

const apply = (db: pg.Pool | pg.PoolClient, { key, seq }: Job) => db.query(APPLY_ONE, [key, seq])
const inSlots = (work: (slot: number) => Promise<unknown>) =>
  Promise.all(Array.from({ length: AT_ONCE }, (_, slot) => work(slot)))

const byHand: Rival = {
  keepsOrder: false,
  async seed(pool, jobs) {
    await pool.query(`
      create table inbox (position bigserial primary key, id uuid unique, data jsonb not null, done_at timestamptz);
      create index on inbox (position) where done_at is null`)
    await pool.query('insert into inbox (id, data) select gen_random_uuid(), jsonb_array_elements($1)', [
      JSON.stringify(jobs),
    ])
  },
  work: (pool) =>
    inSlots(async () => {
      const tx = await pool.connect()
      for (;;) {
        // Two statements in one round trip, as Tandem's own are.
        const [, taken] = (await tx.query(`begin;
          update inbox set done_at = now()
          where position = (select position from inbox where done_at is null order by position limit 1 for update skip locked)
          returning data`)) as unknown as pg.QueryResult<{ data: Job }>[]
        const job = taken?.rows[0]?.data
        await (job ? apply(tx, job) : sleep(100))
        await tx.query('commit')
      }
    }),
}

const bossOn = (pool: pg.Pool) =>
  new PgBoss({
    db: { executeSql: (text, values) => pool.query(text, values) },
    supervise: false,
    schedule: false,
  }).start()

const pgBoss: Rival = {
  keepsOrder: false,
  async seed(pool, jobs) {
    const boss = await bossOn(pool)
    await boss.createQueue('ledger')
    for (let first = 0; first < jobs.length; first += 2000)
      await boss.insert(
        'ledger',
        jobs.slice(first, first + 2000).map((data) => ({ data })),
      )
    await boss.stop({ close: false })
  },
  // Its own workers pause between fetches, so this loop is the faster.
  async work(pool) {
    const boss = await bossOn(pool)
    await inSlots(async () => {
      for (;;) {
        const jobs = await boss.fetch<Job>('ledger', { batchSize: 100 })
        for (const { data } of jobs) await apply(pool, data)
        await (jobs.length > 0
          ? boss.complete(
              'ledger',
              jobs.map(({ id }) => id),
            )
          : sleep(100))
      }
    })
  },
}

const logger = new Logger(() => () => {})

const graphile = (keepsOrder: boolean): Rival => ({
  keepsOrder,
  async seed(pool, jobs) {
    await runMigrations({ pgPool: pool, logger })
    // A named queue runs its jobs one at a time, by their `run_at`.
    await pool.query(
      `select count(*) from graphile_worker.add_jobs(array(
         select ('ledger', job::json, case when $2 then job ->> 'key' end, now() - interval '1 hour' + n * interval '1 microsecond',
                 null, null, null, null)::graphile_worker.job_spec
         from jsonb_array_elements($1) with ordinality jobs (job, n)))`,
      [JSON.stringify(jobs), keepsOrder],
    )
  },
  work(pool) {
    // Fetching ahead would take several jobs of one queue at once.
    const worker = keepsOrder
      ? {}
      : { localQueue: { size: 500 }, completeJobBatchDelay: 0, failJobBatchDelay: 0 }
    const taskList = { ledger: async (job: unknown) => void (await apply(pool, job as Job)) }
    return run({
      pgPool: pool,
      logger,
      concurrency: AT_ONCE,
      noHandleSignals: true,
      taskList,
      preset: { worker },
    })
  },
})

async function launchDbos(pool: pg.Pool, listenQueues: string[]) {
  DBOS.setConfig({
    name: 'ledger',
    systemDatabaseUrl: `${pool.options.connectionString}`,
    systemDatabasePoolSize: 2 * AT_ONCE,
    applicationVersion: '1',
    logLevel: 'error',
    listenQueues,
  })
  await DBOS.launch()
}

const dbos: Rival = {
  keepsOrder: false,
  async seed(pool, jobs) {
    await launchDbos(pool, [])
    await DBOS.shutdown()
    await pool.query(
      `select count(dbos.enqueue_workflow('ledger', 'ledger', array[job])) from json_array_elements($1) job`,
      [JSON.stringify(jobs)],
    )
  },
  // With no step around the statement, which would record a checkpoint of its own. It starts new workflows only
  // when it polls, so it may begin more than the others, and the pool holds those to their number.
  async work(pool) {
    const slots = new pg.Pool({ ...pool.options, max: AT_ONCE })
    DBOS.registerWorkflow(async (job: Job) => void (await apply(slots, job)), { name: 'ledger' })
    await launchDbos(pool, ['ledger'])
    await DBOS.registerQueue('ledger', {
      workerConcurrency: 100,
      minPollingIntervalMs: 1,
    })
  },
}

const bare = (perCommit: number): Rival => ({
  keepsOrder: true,
  seed: async () => {},
  work(pool, list) {
    const all = list()
    return inSlots(async (slot) => {
      const tx = await pool.connect()
      const jobs = all.filter(({ key }) => Number(key.slice(1)) % AT_ONCE === slot)
      for (let first = 0; first < jobs.length; first += perCommit) {
        await tx.query('begin')
        for (const job of jobs.slice(first, first + perCommit)) await apply(tx, job)
        await tx.query('commit')
      }
    })
  },
})

export const RIVALS = {
  'by-hand': byHand,
  'pg-boss': pgBoss,
  graphile: graphile(false),
  'graphile-ordered': graphile(true),
  dbos,
  bare: bare(1),
  'bare-shared': bare(50),
}
export type RivalName = keyof typeof RIVALS
