import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { mkdir, rm, symlink } from 'node:fs/promises'
import { basename, delimiter, dirname, join, resolve } from 'node:path'
import { cacheFolder } from './cache-folder.ts'
import { run } from './run.ts'
import type { ServerOptions } from './server.ts'

export interface Wanted {
  /** With the versions that will do, for messages. */
  description: string
  /** The setting that names a folder of programs. */
  setting: string
  program: string
  /** Where package managers put it, off PATH. */
  knownFolders: string[]
  conda: { name: string; version: string }
  /** The folder to run it from, given one that holds `program`; undefined if this installation will not do. */
  accept(folder: string): Promise<string | undefined>
}

export const DOCKER = Symbol('docker')

const pathFolders = () => (process.env.PATH ?? '').split(delimiter).filter(Boolean)

export const findOnPath = (program: string, firstFolders: string[] = []) =>
  [...firstFolders, ...pathFolders()].map((folder) => join(folder, program)).find(existsSync)

/** The entries of `parent` that start with `prefix`, highest version first. */
export function versionedFolders(parent: string, prefix: string): string[] {
  if (!existsSync(parent)) return []
  return readdirSync(parent)
    .filter((name) => name.startsWith(prefix))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(parent, name))
}

/** Takes the first of: the folder given, an installation, conda-forge, Docker. */
export async function findPrograms(
  wanted: Wanted,
  options: ServerOptions,
  lastUsed: string | undefined,
): Promise<string | typeof DOCKER> {
  const accept = async (folder: string) => {
    const program = join(folder, wanted.program)
    return existsSync(program) ? wanted.accept(dirname(realpathSync(program))) : undefined
  }
  const insistOn = async (folder: string, origin: string) => {
    const accepted = await accept(folder)
    if (accepted) return accepted
    throw new Error(`${origin}: ${folder} holds no ${wanted.description} that the server's user can run.`)
  }

  const given = options.programs || process.env[wanted.setting]
  if (given) return insistOn(resolve(given), wanted.setting)

  const prefix = join(cacheFolder(), `${wanted.conda.name}-${wanted.conda.version}`)
  const cached = join(prefix, 'bin')
  // Data written by one version may be unreadable to another, so an installation added later does not take over.
  for (const folder of [...(lastUsed ? [lastUsed] : []), ...pathFolders(), ...wanted.knownFolders, cached]) {
    const accepted = await accept(folder)
    if (accepted) return accepted
  }

  let condaFailure = ''
  const conda = findOnPath('micromamba') ?? findOnPath('mamba') ?? findOnPath('conda')
  if (conda) {
    const spec = `${wanted.conda.name}=${wanted.conda.version}`
    options.onProgress?.(`Installing ${spec} from conda-forge into ${cacheFolder()}`)
    try {
      await installFromConda(conda, spec, prefix, options.signal)
      return await insistOn(cached, 'TANDEM_CACHE')
    } catch (error) {
      options.signal?.throwIfAborted()
      condaFailure = ` (${basename(conda)} failed: ${(error as Error).message.trim().split('\n').at(-1)})`
    }
  }

  if (await dockerRuns()) return DOCKER
  throw new Error(`Install ${wanted.description}, or micromamba, or Docker${condaFailure}.`)
}

let lastInstall: Promise<unknown> = Promise.resolve()

/**
 * An environment cannot be moved once made, so each is made under a name of its own, and a link publishes it
 * when it is whole. An interrupted or concurrent install is never mistaken for a finished one.
 */
function installFromConda(conda: string, spec: string, prefix: string, signal?: AbortSignal): Promise<void> {
  const install = async () => {
    const environment = `${prefix}-${randomUUID().slice(0, 8)}`
    const create = ['create', '-y', '-q', '-p', environment, '--override-channels', '-c', 'conda-forge', spec]
    await mkdir(dirname(prefix), { recursive: true })
    try {
      await run('/bin/sh', ['-c', 'umask 022 && exec "$@"', 'sh', conda, ...create], { signal })
      await symlink(environment, prefix)
    } catch (error) {
      await rm(environment, { recursive: true, force: true, maxRetries: 3 })
      if (!existsSync(prefix)) throw error
    }
  }
  // One at a time: they share a package cache.
  const installed = lastInstall.then(install, install)
  lastInstall = installed
  return installed
}

const dockerRuns = () =>
  run('docker', ['info'], { timeout: 10_000 }).then(
    () => true,
    () => false,
  )
