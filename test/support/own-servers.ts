import { mkdtemp, rm } from 'node:fs/promises'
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
async function inTemporaryFolder(ports: number, start, options) {
  const home = await mkdtemp(join(tmpdir(), 'tandem-chaos-'))
  const folder = join(home, 'server')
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

export const ownRabbitmq = (options = {}) => inTemporaryFolder(RABBITMQ_PORTS, startRabbitmq, options)

export const ownCluster = (size: number) =>
  inTemporaryFolder(size * RABBITMQ_PORTS, startRabbitmqCluster, { size })
