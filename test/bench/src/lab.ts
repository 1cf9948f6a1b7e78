import { mkdtemp, rm } from 'node:fs/promises'
import { cpus, totalmem } from 'node:os'
import { join } from 'node:path'
import { RABBITMQ_PORTS, startPostgres, startRabbitmq } from '@tandem/servers'
import { connect } from 'amqplib'
import pg from 'pg'

export interface LabOptions {
  /** For the servers' data, logs and profiles. Not the temporary folder, which may be in memory. */
  folder: string
  port: number
  /** Multiplies every backlog and duration. */
  scale: number
  /** Lets slow sides drain their whole backlog. */
  full: boolean
  profile: boolean
}

export const LAB_PORTS = 10

export type Lab = Awaited<ReturnType<typeof openLab>>

/** The two servers that every side shares. Their durability settings are the defaults. */
export async function openLab(options: LabOptions) {
  const data = await mkdtemp(join(options.folder, 'servers-'))
  const [postgres, rabbitmq] = await Promise.all([
    startPostgres({
      folder: join(data, 'postgres'),
      port: options.port,
      settings: {
        wal_level: 'logical',
        max_connections: 500,
        track_commit_timestamp: 'on',
        // Tracking costs most to the side that sends most statements, so it is off unless asked for.
        shared_preload_libraries: 'pg_stat_statements',
        'pg_stat_statements.track': options.profile ? 'all' : 'none',
      },
    }),
    startRabbitmq({ folder: join(data, 'rabbitmq'), port: options.port + 1 }),
  ])
  const admin = new pg.Pool({ connectionString: postgres.url, max: 1 }).on('error', () => {})
  const broker = (await connect(rabbitmq.url, { noDelay: true })).on('error', () => {})
  await admin.query('create extension pg_stat_statements')
  const { rows } = await admin.query(
    `select split_part(current_setting('server_version'), ' ', 1) as version`,
  )

  return {
    ...options,
    postgres,
    rabbitmq,
    admin,
    broker,
    firstHttpPort: options.port + 1 + RABBITMQ_PORTS,
    /** Databases seeded once, and copied for each run. */
    templates: new Set<string>(),
    machine: [
      `${cpus().length} cores (${cpus()[0]?.model.trim()})`,
      `${Math.round(totalmem() / 2 ** 30)} GiB`,
      `Node ${process.versions.node}`,
      `PostgreSQL ${rows[0].version}`,
      `RabbitMQ ${broker.connection.serverProperties.version}`,
    ].join(', '),
    async close() {
      await Promise.allSettled([admin.end(), broker.close()])
      await Promise.all([postgres.stop(), rabbitmq.kill()])
      await rm(data, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
