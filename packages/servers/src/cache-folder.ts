import { lstatSync, mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

// RabbitMQ's shell scripts do not quote their own path.
const hasSpace = (path: string) => /\s/.test(path)

/** Where servers from conda-forge are installed. */
export function cacheFolder(): string {
  const { TANDEM_CACHE, XDG_CACHE_HOME } = process.env
  if (TANDEM_CACHE) {
    if (hasSpace(resolve(TANDEM_CACHE))) throw new Error('TANDEM_CACHE must be a path without spaces.')
    return resolve(TANDEM_CACHE)
  }

  const uid = process.getuid?.()
  // Root runs PostgreSQL as another user, who cannot enter root's home.
  if (uid === 0) return '/var/cache/tandem'
  const inHome = join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'tandem')
  if (!hasSpace(inHome)) return inHome

  // Anybody may have made this folder first, and programs are run from it.
  const outsideHome = `/var/tmp/tandem-${uid}`
  mkdirSync(outsideHome, { recursive: true, mode: 0o700 })
  if (lstatSync(outsideHome).uid !== uid)
    throw new Error(`${outsideHome} is another user's. Set TANDEM_CACHE.`)
  return outsideHome
}
