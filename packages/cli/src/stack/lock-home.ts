import { once } from 'node:events'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { isPortFree } from '@tandem/servers'
import { checkPorts } from './ports.ts'
import { isAlive } from './stack-file.ts'

export interface HomeLock {
  /** The last stack in this home was killed, so its processes may still be stopping. */
  afterCrash: boolean
  release(): void
}

const lockFile = (home: string) => join(home, 'up.lock')

/** The pid of the stack that runs in this home, if one does. */
export async function findLockHolder(home: string): Promise<number | undefined> {
  const text = await readFile(lockFile(home), 'utf8').catch(() => '')
  const [pid, port] = text.split(' ').map(Number)
  return pid && port && isAlive(pid) && !(await isPortFree(port)) ? pid : undefined
}

/**
 * Keeps a second stack out of this home. The lock names a pid and a port that its holder listens on: a pid
 * alone may belong to some other process after a reboot, and the kernel frees the port however its holder ends.
 */
export async function lockHome(home: string, port: number): Promise<HomeLock> {
  // A new home holds passwords, and may lie inside somebody's repository.
  if (mkdirSync(home, { recursive: true, mode: 0o700 })) writeFileSync(join(home, '.gitignore'), '*\n')

  const file = lockFile(home)
  const afterCrash = existsSync(file)
  if (afterCrash) {
    const holder = await findLockHolder(home)
    if (holder) throw new Error(`A stack is already running in ${home} (pid ${holder}).`)
    rmSync(file, { force: true })
  }

  await checkPorts([["the stack's lock", port]])
  const listener = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1')
  await once(listener.unref(), 'listening')
  writeFileSync(file, `${process.pid} ${port}`, { flag: 'wx' })
  return {
    afterCrash,
    release() {
      rmSync(file, { force: true })
      listener.close()
    },
  }
}
