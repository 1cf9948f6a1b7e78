import { execFileSync } from 'node:child_process'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import {
  findFreePorts,
  RABBITMQ_PORTS,
  startPostgres,
  startRabbitmq,
  startRabbitmqCluster,
} from '@tandem/servers'

/** For tests that stop, kill or reconfigure a server. `remove` stops it and deletes its data. */
async function inTemporaryFolder(ports: number, start, { within = tmpdir(), prepare, ...options }) {
  const home = await mkdtemp(join(within, 'tandem-chaos-'))
  const folder = join(home, 'server')
  await prepare?.(folder)
  const server = await start({
    folder,
    port: await findFreePorts(ports),
    onProgress: console.error,
    ...options,
  })
  const remove = () => server.stop().then(() => rm(home, { recursive: true, force: true }))
  return Object.assign(server, { folder, remove })
}

export const ownPostgres = (options = {}) => inTemporaryFolder(1, startPostgres, options)

/** A streaming standby of an `ownPostgres`, which is stopped for the copy. `through` is the URL by which it streams. */
export async function ownStandby(primary, through = primary.url) {
  async function prepare(folder: string) {
    await primary.stop()
    // It keeps the owner, which PostgreSQL insists on.
    execFileSync('cp', ['-Rp', primary.folder, folder])
    await writeFile(join(folder, 'data', 'standby.signal'), '')
    await primary.start()
  }
  return ownPostgres({ prepare, settings: { primary_conninfo: through, wal_retrieve_retry_interval: 200 } })
}

export const ownRabbitmq = (options = {}) => inTemporaryFolder(RABBITMQ_PORTS, startRabbitmq, options)

export const ownCluster = (size: number) =>
  inTemporaryFolder(size * RABBITMQ_PORTS, startRabbitmqCluster, { size })
