import { existsSync, realpathSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import amqp from 'amqplib'
import { startChild, withCleanup } from './child.ts'
import { launchInContainer, MOUNT } from './container.ts'
import { createEpmd, type Epmd } from './epmd.ts'
import { DOCKER, findOnPath, findPrograms, versionedFolders, type Wanted } from './find-programs.ts'
import { assertPortFree, LOOPBACK } from './ports.ts'
import { run } from './run.ts'
import { type Launch, type Server, type ServerOptions, startServer } from './server.ts'
import { openServerFolder, type ServerFolder } from './server-folder.ts'

/** A node takes this many ports from `port` up: AMQP, Erlang distribution, epmd. */
export const RABBITMQ_PORTS = 3

const DEFAULT_VERSION = '4.2'
const USER = 'tandem'

export interface Rabbitmq extends Server {
  readonly nodeName: string
  /** Runs `rabbitmqctl` against this node and returns its output. */
  ctl(...args: string[]): Promise<string>
  /**
   * RabbitMQ saves the name of a new quorum queue a moment after it confirms the declaration. Killed within
   * that moment, 4.2 comes back with a queue that never answers. This saves the names now.
   */
  saveQueueNames(): Promise<void>
}

interface Membership {
  nodeName: string
  epmd: Epmd
  /** The first node's password and Erlang cookie. */
  secret?: string | undefined
}

interface Runner {
  launch: Launch
  ctl(args: string[]): Promise<{ stdout: string }>
}

/** A private RabbitMQ, reachable only by password on loopback. */
export function startRabbitmq(options: ServerOptions): Promise<Rabbitmq> {
  return startNode(options, { nodeName: 'tandem@localhost', epmd: createEpmd(options.port + 2) })
}

/** A cluster on `size * RABBITMQ_PORTS` ports. Its `url` lists every node, with commas. */
export async function startRabbitmqCluster({ size, ...options }: ServerOptions & { size: number }) {
  const epmd = createEpmd(options.port + 2)
  const secret = (await openServerFolder(options.folder)).password
  const nodes: Rabbitmq[] = []
  const stop = async () => void (await Promise.all(nodes.map((node) => node.stop())))
  const settings: ServerOptions['settings'] = {
    'cluster_formation.peer_discovery_backend': 'classic_config',
    ...options.settings,
  }
  try {
    for (let index = 0; index < size; index++) {
      const nodeName = `tandem${index + 1}@localhost`
      settings[`cluster_formation.classic_config.nodes.${index + 1}`] = nodeName
      const folder = join(options.folder, `node${index + 1}`)
      const port = options.port + index * RABBITMQ_PORTS
      nodes.push(await startNode({ ...options, folder, port, settings }, { nodeName, epmd, secret }))
    }
  } catch (error) {
    await stop()
    throw error
  }
  return { nodes, url: nodes.map((node) => node.url).join(','), stop }
}

async function startNode(options: ServerOptions, membership: Membership): Promise<Rabbitmq> {
  const folder = await openServerFolder(options.folder)
  const programs = await findPrograms(wanted(), options, folder.lastPrograms)
  if (programs === DOCKER && membership.secret) throw new Error('A cluster needs RabbitMQ outside Docker.')

  const password = membership.secret ?? folder.password
  const settings = {
    'listeners.tcp.default': programs === DOCKER ? 5672 : `${LOOPBACK}:${options.port}`,
    default_user: USER,
    default_pass: password,
    'log.console.level': 'warning',
    ...options.settings,
  }
  const lines = Object.entries(settings).map(([key, value]) => `${key} = ${value}\n`)
  await folder.write('rabbitmq.conf', lines.join(''))
  if (membership.secret) await folder.write('.erlang.cookie', membership.secret)

  const { launch, ctl } =
    programs === DOCKER
      ? inContainer(folder, options, membership)
      : installed(programs, folder, options, membership)
  const url = `amqp://${USER}:${password}@${LOOPBACK}:${options.port}`
  const connect = async () => {
    const connection = await amqp.connect(url, { timeout: 5000 })
    await connection.on('error', () => {}).close()
  }
  const server = await startServer({ name: 'RabbitMQ', url, log: folder.log, launch, connect }, options)
  return Object.assign(server, {
    nodeName: membership.nodeName,
    ctl: async (...args: string[]) => (await ctl(args)).stdout,
    saveQueueNames: async () => void (await ctl(['eval', '[dets:sync(Table) || Table <- dets:all()].'])),
  })
}

function wanted(): Wanted {
  return {
    description: 'RabbitMQ 3.10 or later',
    setting: 'TANDEM_RABBITMQ_BIN',
    program: 'rabbitmq-server',
    knownFolders: ['/usr/lib/rabbitmq/bin', '/opt/homebrew/sbin', '/usr/local/sbin'],
    conda: { name: 'rabbitmq-server', version: DEFAULT_VERSION },
    // The real script lies beside `rabbitmq-env`. Debian's on PATH is a wrapper that switches user.
    async accept(folder) {
      const script = [folder, join(folder, '../libexec')].find((each) =>
        existsSync(join(each, 'rabbitmq-env')),
      )
      if (!script) return undefined
      const sbin = dirname(realpathSync(join(script, 'rabbitmq-env')))
      const tooOld = versionedFolders(join(sbin, '../plugins'), 'rabbit_common-').some((plugin) =>
        /rabbit_common-3\.\d\./.test(plugin),
      )
      return tooOld || !findErlang(sbin) ? undefined : sbin
    },
  }
}

/** A conda environment brings its own Erlang, in `bin` beside `lib/rabbitmq/sbin`. */
const findErlang = (sbin: string) => findOnPath('erl', [join(sbin, '../../../bin')])

/** Points every path into the node's own folder, so that nothing of a system-wide RabbitMQ is read. */
function nodeEnv(folder: string, nodeName: string) {
  return {
    HOME: folder,
    LANG: 'C.UTF-8',
    RABBITMQ_NODENAME: nodeName,
    RABBITMQ_CONFIG_FILE: join(folder, 'rabbitmq.conf'),
    RABBITMQ_CONFIG_FILES: join(folder, 'conf.d'),
    RABBITMQ_ADVANCED_CONFIG_FILE: join(folder, 'advanced.config'),
    RABBITMQ_CONF_ENV_FILE: join(folder, 'rabbitmq-env.conf'),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, 'enabled_plugins'),
    RABBITMQ_MNESIA_BASE: join(folder, 'data'),
    RABBITMQ_LOG_BASE: folder,
    RABBITMQ_LOGS: '-',
    // Spinning or pinned schedulers would take the cores that the rest of the stack needs.
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: '+sbwt none +sbwtdcpu none +sbwtdio none',
    RABBITMQ_SCHEDULER_BIND_TYPE: 'u',
  }
}

function installed(sbin: string, folder: ServerFolder, { port }: ServerOptions, node: Membership): Runner {
  const erlangBin = dirname(findErlang(sbin) as string)
  const env = {
    ...nodeEnv(folder.path, node.nodeName),
    PATH: [erlangBin, process.env.PATH].join(delimiter),
    RABBITMQ_DIST_PORT: `${port + 1}`,
    ERL_EPMD_PORT: `${node.epmd.port}`,
    // Also binds the short-lived Erlang nodes that RabbitMQ and rabbitmqctl start.
    ERL_AFLAGS: '-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}',
  }

  return {
    ctl: (args) => run(join(sbin, 'rabbitmqctl'), args, { env, cwd: folder.path }),
    async launch(log) {
      await assertPortFree(port + 1, "RabbitMQ's Erlang distribution")
      await folder.write('programs', sbin)
      const epmd = await node.epmd.acquire(join(erlangBin, 'epmd'))
      // With RABBITMQ_ALLOW_INPUT the script becomes the Erlang VM instead of waiting for it.
      const vm = await startChild(join(sbin, 'rabbitmq-server'), ['-noinput'], {
        env: { ...env, RABBITMQ_ALLOW_INPUT: '1' },
        cwd: folder.path,
        stdio: ['ignore', log, log],
      }).catch(async (error) => {
        await node.epmd.release()
        throw error
      })
      void epmd.exited.then(vm.stop) // the two end, and so restart, together
      return withCleanup(vm, node.epmd.release)
    },
  }
}

function inContainer(folder: ServerFolder, options: ServerOptions, { nodeName }: Membership): Runner {
  const name = `tandem-rabbitmq-${options.port}`
  return {
    ctl: (args) => run('docker', ['exec', name, 'rabbitmqctl', ...args]),
    launch: launchInContainer(
      {
        name,
        image: `rabbitmq:${DEFAULT_VERSION}`,
        folder: folder.path,
        containerPort: 5672,
        env: nodeEnv(MOUNT, nodeName),
        // Called by its own name as root, the image would switch to a user who cannot enter the folder.
        args: ['env', 'rabbitmq-server'],
        stopSignal: 'SIGTERM',
      },
      options,
    ),
  }
}
