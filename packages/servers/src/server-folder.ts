import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { chown, mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'

export interface Owner {
  uid: number
  gid: number
}

/** One server's private folder: its data, its log, and what must stay the same from start to start. */
export interface ServerFolder {
  path: string
  log: string
  password: string
  lastPrograms: string | undefined
  write(name: string, content: string): Promise<void>
}

export async function openServerFolder(folder: string, owner?: Owner): Promise<ServerFolder> {
  const path = resolve(folder)
  await mkdir(dirname(path), { recursive: true })
  await mkdir(path, { recursive: true, mode: 0o700 })
  if (owner) await chown(path, owner.uid, owner.gid)

  const read = async (name: string) =>
    existsSync(join(path, name)) ? readFile(join(path, name), 'utf8') : undefined
  const write = async (name: string, content: string) => {
    await writeFile(join(path, name), content, { mode: 0o600, flush: true })
    if (owner) await chown(join(path, name), owner.uid, owner.gid)
  }

  let password = await read('password')
  if (!password) {
    password = randomBytes(24).toString('hex')
    await write('password', password)
  }
  return { path, log: join(path, 'server.log'), password, lastPrograms: await read('programs'), write }
}
