import { userInfo } from 'node:os'
import { startChild, withCleanup } from './child.ts'
import { LOOPBACK } from './ports.ts'
import { run } from './run.ts'
import type { Launch, ServerOptions } from './server.ts'

/** Where a container sees its server's folder. */
export const MOUNT = '/tandem'

interface Container {
  name: string
  image: string
  folder: string
  containerPort: number
  env: Record<string, string>
  args: string[]
  stopSignal: 'SIGINT' | 'SIGTERM'
  owner?: { uid: number; gid: number } | undefined
}

/** Runs a server in Docker as the owner of its folder, so that the data can be deleted like any other. */
export function launchInContainer(container: Container, { port, signal, onProgress }: ServerOptions): Launch {
  const { name, image, folder, containerPort, env, args, stopSignal } = container
  const { uid, gid } = container.owner ?? userInfo()
  const remove = () => run('docker', ['rm', '--force', '--volumes', name]).catch(() => {})

  return async (log) => {
    onProgress?.(`Starting ${image} in Docker`)
    await remove()
    const flags = [
      `--name=${name}`,
      '--hostname=localhost',
      `--user=${uid}:${gid}`,
      `--publish=${LOOPBACK}:${port}:${containerPort}`,
      `--volume=${folder}:${MOUNT}`,
      ...Object.entries(env).map(([key, value]) => `--env=${key}=${value}`),
    ]
    await run('docker', ['create', ...flags, image, ...args], { signal })
    // The attached client passes signals on, and ends when the container does.
    const client = await startChild('docker', ['start', '--attach', name], {
      stdio: ['ignore', log, log],
      stopSignal,
    })
    let pid = 0
    while (pid === 0 && client.running) {
      pid = Number((await run('docker', ['inspect', '--format={{.State.Pid}}', name])).stdout)
    }
    return Object.assign(withCleanup(client, remove), { pid })
  }
}
