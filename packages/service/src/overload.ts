import type { FastifyInstance } from 'fastify'
import { overloaded, sendProblem, timedOut } from './problem.ts'
import type { HttpSettings } from './settings.ts'

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Replaces REQUEST_TIMEOUT_MS for a route that is slow by nature. */
    timeoutMs?: number
  }
}

export const MAX_BODY_BYTES = 1024 * 1024
const MAX_BYTES_IN_FLIGHT = 64 * MAX_BODY_BYTES
/** What a chunked body is taken to weigh, since it does not say. */
const CHUNKED_BYTES = MAX_BODY_BYTES / 8

/**
 * Bounds the requests in progress, by number, bytes and time; past a bound the answer is a 503, never a queue.
 * Fastify's own `handlerTimeout` is cleared by the request's `close` event, which Node emits once a body is read.
 */
export function shedOverload(app: FastifyInstance, settings: HttpSettings): void {
  let requests = 0
  let bytes = 0
  const silent = app.log.child({}, { level: 'silent' })
  app.addHook('onRequest', (request, reply, done) => {
    const { access, timeoutMs = settings.REQUEST_TIMEOUT_MS } = request.routeOptions.config
    if (access === 'probe') return done()
    const { 'content-length': length = 0, 'transfer-encoding': chunked } = request.headers
    const size = chunked ? CHUNKED_BYTES : Math.min(Number(length), MAX_BODY_BYTES)
    if (requests >= settings.MAX_IN_FLIGHT || bytes + size > MAX_BYTES_IN_FLIGHT) return done(overloaded())

    requests++
    bytes += size
    const release = () => {
      reply.raw.off('close', release)
      clearTimeout(deadline)
      requests--
      bytes -= size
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
    done()
  })
}
