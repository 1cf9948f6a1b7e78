import { Transform } from 'node:stream'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import { ByteBudget, type Share, SMALL_BYTES } from './byte-budget.ts'
import { overloaded, sendProblem, timedOut } from './problem.ts'
import type { HttpSettings } from './settings.ts'

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Replaces REQUEST_TIMEOUT_MS for a route that is slow by nature. */
    timeoutMs?: number
  }
  interface FastifyRequest {
    share: Share | null
  }
}

export const MAX_BODY_BYTES = 1024 * 1024

/** Call it before reading a large answer from the database. It may throw a 503. */
export const awaitRoom = async (request: FastifyRequest, bytes: number): Promise<void> =>
  request.share?.awaitTurn(bytes)

/**
 * Bounds the requests in progress, by number, bytes and time; past a bound the answer is a 503.
 * Fastify's own `handlerTimeout` is cleared by the request's `close` event, which Node emits once a body is read.
 */
export function shedOverload(app: FastifyInstance, settings: HttpSettings): void {
  let requests = 0
  const budget = new ByteBudget()
  const silent = app.log.child({}, { level: 'silent' })
  app.decorateRequest('share', null)

  app.addHook('onRequest', (request, reply, done) => {
    const { access, timeoutMs = settings.REQUEST_TIMEOUT_MS } = request.routeOptions.config
    if (access === 'probe') return done()
    if (requests >= settings.MAX_IN_FLIGHT) return done(overloaded())

    requests++
    request.share = budget.open()
    const release = () => {
      reply.raw.off('close', release)
      clearTimeout(deadline)
      requests--
      request.share?.end()
    }
    // Also releases: a pipelined request whose connection broke never gets its `close`.
    const deadline = setTimeout(() => {
      release()
      if (reply.raw.headersSent) return
      sendProblem(timedOut(), request, reply)
      // The handler will end too late, and Fastify would log that as a second reply, for each request.
      request.log = reply.log = silent
    }, timeoutMs)
    reply.raw.on('close', release)

    // A body that is too long is refused unread.
    const length = Number(request.headers['content-length'] ?? 0)
    if (length <= SMALL_BYTES || length > request.routeOptions.bodyLimit) done()
    else awaitRoom(request, length).then(() => done(), done)
  })

  // A chunked body does not say what it weighs. Once it proves not to be small, it counts as the largest.
  app.addHook('preParsing', (request, reply, body, done) => {
    if (!request.headers['transfer-encoding']) return done()
    let arrived = 0
    const scale = new Transform({
      transform(chunk: Buffer, _encoding, next) {
        arrived += chunk.length
        awaitRoom(request, arrived > SMALL_BYTES ? MAX_BODY_BYTES : 0).then(() => next(null, chunk), next)
      },
    })
    // Fastify stops listening once it has an answer, or never begins.
    scale.on('error', () => {})
    reply.raw.once('close', () => body.unpipe(scale).resume())
    done(null, body.pipe(scale))
  })

  // Only an answer that changed nothing can still be refused.
  app.addHook('onSend', (request, _reply, answer, done) => {
    const fits = typeof answer !== 'string' || (request.share?.admit(answer.length) ?? true)
    if (fits || request.method !== 'GET') done()
    else done(overloaded())
  })
}
