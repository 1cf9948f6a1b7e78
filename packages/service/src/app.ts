import type { IncomingMessage } from 'node:http'
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox'
import { type FastifyBaseLogger, type FastifyInstance, fastify, LogController } from 'fastify'
import { Histogram, type Registry } from 'prom-client'
import { guardAccess, type Token } from './access.ts'
import { MAX_BODY_BYTES, shedOverload } from './overload.ts'
import { notFound, refuseConnection, sendProblem } from './problem.ts'
import type { HttpSettings } from './settings.ts'
import { validateStrictly } from './validation.ts'

export interface AppOptions {
  settings: HttpSettings
  logger: FastifyBaseLogger
  registry: Registry
  /** Null only for a process that serves nothing but probes. */
  token: Token | null
  /** Routes are also found under this path, so a proxy may pass it on or strip it. */
  basePath?: string | undefined
}

export type App = ReturnType<typeof createApp>

/** A route may itself begin with the base path. If a proxy has stripped that already, it must not be stripped again. */
function withoutBase(
  app: FastifyInstance,
  { url = '/', method = 'GET' }: IncomingMessage,
  basePath: string,
): string {
  if (app.findRoute({ method, url })) return url
  const rest = url.slice(basePath.length)
  return url.startsWith(basePath) && /^($|[/?])/.test(rest) ? rest.replace(/^\/?/, '/') : url
}

/** Fastify with Tandem's defaults, and no routes. */
export function createApp({ settings, logger, registry, token, basePath }: AppOptions) {
  const app = fastify({
    loggerInstance: logger,
    // At thousands of requests a second, a line and a child logger for each cost more than the request.
    logController: new LogController({ disableRequestLogging: true }),
    childLoggerFactory: (parent) => parent,
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: 30_000,
    // As long as Node lets a URL be, so that a route, not the router, judges a long id.
    routerOptions: { maxParamLength: 16 * 1024 },
    // While closing, requests on open connections are served, and told that the connection ends.
    return503OnClosing: false,
    ...(basePath && {
      rewriteUrl(this: FastifyInstance, request: IncomingMessage) {
        return withoutBase(this, request, basePath)
      },
    }),
    frameworkErrors: sendProblem,
    clientErrorHandler: refuseConnection,
  })
  app.setErrorHandler(sendProblem)
  app.setNotFoundHandler((request, reply) => sendProblem(notFound('route'), request, reply))
  if (token) guardAccess(app, settings.HOST, token)
  shedOverload(app, settings)
  validateStrictly(app)

  const duration = new Histogram({
    name: 'tandem_http_request_duration_seconds',
    help: 'Time to answer an API request',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [registry],
  })
  app.addHook('onResponse', (request, reply, done) => {
    const { url: route = 'unknown', config } = request.routeOptions
    if (!config.access) {
      duration.observe({ method: request.method, route, status: reply.statusCode }, reply.elapsedTime / 1000)
    }
    done()
  })
  return app.withTypeProvider<TypeBoxTypeProvider>()
}
