import { setTimeout as sleep } from 'node:timers/promises'
import { describeError, hidePasswords, isDatabaseFault } from '@tandem/outbox'
import closeWithGrace from 'close-with-grace'
import type { Logger } from 'pino'
import { collectDefaultMetrics, Gauge, Registry } from 'prom-client'
import { type App, type AppOptions, createApp } from './app.ts'
import { boundHeap } from './bound-heap.ts'
import { createLogger } from './logger.ts'
import { orElse } from './or-else.ts'
import { Problem } from './problem.ts'
import { type HttpSettings, StartupError } from './settings.ts'
import { startTracing, traceRequests } from './tracing.ts'

/** What a process does besides answering requests. */
export interface Duties {
  /** Is called again, every second, for as long as it fails with a database fault. */
  start(): Promise<void>
  /** What the process needs for its job, by name. It is ready when all say true. */
  needs: Record<string, () => boolean | Promise<boolean>>
  /** Drains background work, while the last requests are being answered. */
  stop?(): Promise<void>
  /** Closes connections, once nothing uses them. */
  close(): Promise<void>
}

export interface Service {
  app: App
  logger: Logger
  registry: Registry
  /** Listens and starts the duties. A signal or an uncaught error then drains them, and ends the process. */
  run(duties: Duties): Promise<void>
}

export interface ServiceOptions extends Omit<AppOptions, 'logger' | 'registry'> {
  name: string
  env: NodeJS.ProcessEnv
}

const DRAIN_MS = 6000
const EXIT_MS = 9000
/** After these faults no JavaScript can safely run, and SIGUSR2 asks Node for a report. */
const NOT_A_STOP: closeWithGrace.Signals[] = ['SIGBUS', 'SIGFPE', 'SIGILL', 'SIGSEGV', 'SIGUSR2']

export async function createService({ name, env, ...options }: ServiceOptions): Promise<Service> {
  const { settings } = options
  const logger = createLogger(name, settings.LOG_LEVEL)
  const registry = createRegistry()
  const app = createApp({ ...options, logger, registry })
  const tracing = await startTracing(name, env)
  if (tracing) traceRequests(app)

  async function run(duties: Duties): Promise<void> {
    boundHeap()
    const stopping = new AbortController()
    let started = false
    serveProbes(app, registry, { ...duties.needs, process: () => started && !stopping.signal.aborted })

    // A blackholed connection never closes. Whatever is cut off here was not committed or not acknowledged.
    async function stop() {
      stopping.abort()
      await Promise.all([closeServer(app), orElse(Promise.resolve(duties.stop?.()), undefined, DRAIN_MS)])
      await orElse(Promise.allSettled([duties.close(), tracing?.shutdown()]), undefined)
    }
    const grace = closeWithGrace({ delay: EXIT_MS, logger, skip: NOT_A_STOP }, async ({ err }) => {
      // A terminal and a package manager may each deliver the same Ctrl-C. The second must not cut the drain short.
      for (const signal of ['SIGINT', 'SIGTERM']) process.removeAllListeners(signal).on(signal, () => {})
      logger[err ? 'fatal' : 'info']({ err }, 'stopping')
      await stop()
    })
    try {
      await listen(app, settings)
      await startWhenReachable(duties, logger, stopping.signal)
      started = true
    } catch (error) {
      if (stopping.signal.aborted) return
      grace.uninstall()
      await stop()
      throw error
    }
  }

  return { app, logger, registry, run }
}

function createRegistry(): Registry {
  const registry = new Registry()
  collectDefaultMetrics({ register: registry })
  // Gauges named like counters, which promtool refuses. The same figures remain, by type.
  for (const kind of ['handles', 'requests', 'resources'])
    registry.removeSingleMetric(`nodejs_active_${kind}_total`)
  return registry
}

function serveProbes(app: App, registry: Registry, needs: Duties['needs']): void {
  async function missing(): Promise<string[]> {
    const answers = Object.entries(needs).map(async ([name, isMet]) =>
      (await orElse(Promise.resolve(isMet()), false)) ? [] : [name],
    )
    return (await Promise.all(answers)).flat()
  }
  new Gauge({
    name: 'tandem_ready',
    help: '1 while the process can do its job',
    registers: [registry],
    async collect() {
      this.set(Number((await missing()).length === 0))
    },
  })

  const probe = { config: { access: 'probe' } } as const
  app.get('/healthz', probe, () => ({ status: 'ok' }))
  app.get('/readyz', probe, async () => {
    const names = await missing()
    if (names.length > 0) throw new Problem(503, 'not_ready', `Not ready: ${names.join(', ')}`)
    return { status: 'ready' }
  })
  app.get('/metrics', probe, async (_request, reply) =>
    reply.type(registry.contentType).send(await registry.metrics()),
  )
}

async function listen(app: App, { HOST: host, PORT: port }: HttpSettings): Promise<void> {
  await app.ready()
  try {
    await app.listen({ host, port })
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException
    throw new StartupError(
      code === 'EADDRINUSE'
        ? `Port ${port} on ${host} is already in use; stop what holds it, or set PORT`
        : `Cannot listen on HOST ${host}, PORT ${port}: ${code}`,
      { cause },
    )
  }
}

async function startWhenReachable(duties: Duties, logger: Logger, signal: AbortSignal): Promise<void> {
  for (let tries = 0; !signal.aborted; tries++) {
    try {
      await duties.start()
      return logger.info('started')
    } catch (error) {
      if (!isDatabaseFault(error)) throw error
      if (tries % 30 === 0) logger.warn({ err: error }, 'waiting for the database')
      await sleep(1000)
    }
  }
}

/** Node closes only the connections that are idle at the first moment; a busy one would stay for 72 s. */
async function closeServer(app: App): Promise<void> {
  const sweep = setInterval(() => app.server.closeIdleConnections(), 100)
  await orElse(app.close(), undefined, DRAIN_MS)
  clearInterval(sweep)
  app.server.closeAllConnections()
}

/** The whole of a service's `main`: a failure is told in words, and exits with 1. */
export async function runMain(serve: () => Promise<void>): Promise<void> {
  try {
    await serve()
  } catch (error) {
    const expected = error instanceof Error && 'code' in error
    const { error: text, stack = text } = describeError(error)
    console.error(expected ? hidePasswords(error.message) : stack)
    process.exit(1)
  }
}
