import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'

/** Where the parts of a running local stack are. */
export interface StackFile {
  console: string
  /** Their URLs, by name. `tandem dev` gives them. */
  databases?: Record<string, string>
  amqpUrl: string
  /** `up` is the process that runs the stack. */
  pids: { up: number } & Record<string, number>
}

export const stackHome = (): string => resolve(process.env.TANDEM_HOME || '.tandem')

const stackFilePath = () => join(stackHome(), 'stack.json')

/** The running stack, if there is one. A file left by one that was killed does not count. */
export function findStackFile(): StackFile | undefined {
  if (!existsSync(stackFilePath())) return undefined
  const stack: StackFile = JSON.parse(readFileSync(stackFilePath(), 'utf8'))
  return isAlive(stack.pids.up) ? stack : undefined
}

/** Renamed into place, so that a reader never sees half of it. */
export function writeStackFile(stack: StackFile): void {
  const unfinished = `${stackFilePath()}.new`
  writeFileSync(unfinished, `${JSON.stringify(stack, null, 2)}\n`, { mode: 0o600 })
  renameSync(unfinished, stackFilePath())
}

export function removeStackFile(): void {
  rmSync(stackFilePath(), { force: true })
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}
