import { existsSync } from 'node:fs'
import { open, readFile, rename, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import pg from 'pg'
import { startChild } from './child.ts'
import { launchInContainer, MOUNT } from './container.ts'
import { DOCKER, findPrograms, versionedFolders, type Wanted } from './find-programs.ts'
import { LOOPBACK } from './ports.ts'
import { run } from './run.ts'
import { type Launch, type Server, type ServerOptions, startServer } from './server.ts'
import { type Owner, openServerFolder, type ServerFolder } from './server-folder.ts'

const OLDEST_VERSION = 15
const DEFAULT_VERSION = 18
const INITDB_FLAGS = ['--encoding=UTF8', '--locale=C', '--auth=scram-sha-256']

export interface PostgresOptions extends ServerOptions {
  /** Files for the server to read, by name. A setting refers to one as `../name`. */
  files?: Record<string, string>
}

export interface Postgres extends Server {
  /** The folder of `pg_dump`, `psql` and the rest; undefined in Docker. */
  readonly programs: string | undefined
}

/** A private PostgreSQL, with its defaults for durability, reachable only by password on loopback. */
export async function startPostgres(options: PostgresOptions): Promise<Postgres> {
  const owner = await unprivilegedOwner(options.folder)
  const folder = await openServerFolder(options.folder, owner)
  for (const [name, content] of Object.entries(options.files ?? {})) await folder.write(name, content)

  const versionFile = join(folder.path, 'data', 'PG_VERSION')
  const dataVersion = existsSync(versionFile) ? Number(await readFile(versionFile, 'utf8')) : undefined
  const programs = await findPrograms(wanted(dataVersion, owner), options, folder.lastPrograms)
  const settings = Object.entries(options.settings ?? {}).flatMap(([key, value]) => ['-c', `${key}=${value}`])

  const launch =
    programs === DOCKER
      ? launchInContainer(
          {
            name: `tandem-postgres-${options.port}`,
            image: `postgres:${dataVersion ?? DEFAULT_VERSION}`,
            folder: folder.path,
            containerPort: 5432,
            env: {
              PGDATA: `${MOUNT}/data`,
              POSTGRES_PASSWORD_FILE: `${MOUNT}/password`,
              POSTGRES_INITDB_ARGS: INITDB_FLAGS.join(' '),
            },
            args: settings,
            stopSignal: 'SIGINT',
            owner,
          },
          options,
        )
      : launchInstalled(programs, folder, owner, ['-p', `${options.port}`, ...settings])

  const url = `postgres://postgres:${folder.password}@${LOOPBACK}:${options.port}/postgres`
  const connect = async () => {
    const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 5000, ssl: false })
    await client.on('error', () => {}).connect()
    await client.end()
  }
  // After a crash, PostgreSQL refuses to start until the last of the old backends has noticed and gone.
  const passing = /pre-existing shared memory/
  const server = await startServer(
    { name: 'PostgreSQL', url, log: folder.log, launch, connect, passing },
    options,
  )
  return Object.assign(server, { programs: programs === DOCKER ? undefined : programs })
}

function wanted(dataVersion: number | undefined, owner: Owner | undefined): Wanted {
  return {
    description: `PostgreSQL ${dataVersion ? `${dataVersion} (the version of the data)` : `${OLDEST_VERSION} or later`}`,
    setting: 'TANDEM_POSTGRES_BIN',
    program: 'postgres',
    knownFolders: [
      ...versionedFolders('/usr/lib/postgresql', ''),
      ...versionedFolders('/usr', 'pgsql-'),
      ...versionedFolders('/opt/homebrew/opt', 'postgresql'),
      ...versionedFolders('/usr/local/opt', 'postgresql'),
    ].map((folder) => join(folder, 'bin')),
    conda: { name: 'postgresql', version: `${dataVersion ?? DEFAULT_VERSION}` },
    async accept(folder) {
      try {
        const { stdout } = await run(join(folder, 'initdb'), ['--version'], { ...owner, cwd: '/' })
        const version = Number(/\d+/.exec(stdout)?.[0])
        return (dataVersion ? version === dataVersion : version >= OLDEST_VERSION) ? folder : undefined
      } catch {
        return undefined
      }
    },
  }
}

/** PostgreSQL refuses to run as root. Root uses the owner of the existing data, `postgres` or `nobody`. */
async function unprivilegedOwner(folder: string): Promise<Owner | undefined> {
  if (process.getuid?.() !== 0) return undefined
  if (existsSync(folder)) {
    const { uid, gid } = await stat(folder)
    if (uid !== 0) return { uid, gid }
  }
  const id = async (flag: string, user: string) => Number((await run('id', [flag, user])).stdout)
  const account = async (user: string) => ({ uid: await id('-u', user), gid: await id('-g', user) })
  return account('postgres').catch(() => account('nobody'))
}

function launchInstalled(
  bin: string,
  folder: ServerFolder,
  owner: Owner | undefined,
  args: string[],
): Launch {
  // The server's user may have no right to pass through the folder's parents (/root, a mkdtemp folder).
  // It inherits the folder already open and goes in by that descriptor, so no permission is widened.
  const path = owner && process.platform === 'linux' ? '/proc/self/fd/3' : folder.path

  async function startProgram(program: string, programArgs: string[], log: number) {
    const opened = await open(folder.path)
    return startChild(join(bin, program), programArgs, {
      ...owner,
      cwd: '/',
      env: { PATH: process.env.PATH, LC_ALL: 'C' },
      stdio: ['ignore', log, log, opened.fd],
      stopSignal: 'SIGINT', // SIGTERM would wait for every client to leave
    }).finally(() => opened.close())
  }

  // Made aside and renamed, so that an interrupted first start leaves no half of a cluster.
  async function createCluster(log: number) {
    const unfinished = join(folder.path, 'data.new')
    await rm(unfinished, { recursive: true, force: true })
    const flags = [`--pgdata=${path}/data.new`, '--username=postgres', `--pwfile=${path}/password`]
    const initdb = await startProgram('initdb', [...flags, ...INITDB_FLAGS], log)
    if ((await initdb.exited) !== 'status 0') {
      const reason = (await readFile(folder.log, 'utf8'))
        .trim()
        .split('\n')
        .findLast((line) => line.startsWith('initdb:'))
      throw new Error(
        `PostgreSQL's data could not be created (see ${folder.log}): ${reason ?? (await initdb.exited)}`,
      )
    }
    await rename(unfinished, join(folder.path, 'data'))
  }

  return async (log) => {
    if (!existsSync(join(folder.path, 'data'))) await createCluster(log)
    await folder.write('programs', bin)
    await removeLockOfZombie(join(folder.path, 'data', 'postmaster.pid'))
    const loopbackOnly = ['-h', LOOPBACK, '-c', 'unix_socket_directories=']
    return startProgram('postgres', ['-D', `${path}/data`, ...loopbackOnly, ...args], log)
  }
}

/** In a container with no init, a killed server is never reaped, and PostgreSQL would take it for a live one. */
async function removeLockOfZombie(lockFile: string): Promise<void> {
  const pid = Number.parseInt(await readFile(lockFile, 'utf8').catch(() => ''), 10)
  const status = await readFile(`/proc/${pid}/status`, 'utf8').catch(() => '')
  if (/^State:\s+Z/m.test(status)) await rm(lockFile)
}
