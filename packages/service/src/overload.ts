import { Transform } from 'node:stream'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import { ByteLine, SMALL_BYTES } from './byte-line.ts'
import { overloaded, sendProblem, timedOut } from './problem.ts'
import type { HttpSettings } from './settings.ts'

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Replaces REQUEST_TIMEOUT_MS for a route that is slow by nature. */
    timeoutMs?: number
  }
  interface FastifyRequest {
    /** Only while the request is in progress. */
    working: ByteLine | null
    /** For a handler that has done its work, and is about to wait: the request may take this much longer. */
    extendDeadline(ms: number): void
  }
}

export const MAX_BODY_BYTES = 1024 * 1024
const MAX_BYTES_IN_FLIGHT = 64 * MAX_BODY_BYTES
/** Further bodies wait unread, in their sockets. */
const MAX_READING_BYTES = 6 * MAX_BODY_BYTES
/** Parsed, and on its way to the database and back, JSON takes over ten times its size. */
const MAX_WORKING_BYTES = 2 * MAX_BODY_BYTES

/** Call it before parsing a body, or reading a large answer from the database. It may throw a 503. */
export async function awaitRoom(request: FastifyRequest, bytes: number): Promise<void> {
  if (!request.working && bytes > SMALL_BYTES) throw overloaded()
  await request.working?.enter(request, bytes)
}

/**
 * Bounds the requests in progress, by number, bytes and time; past a bound the answer is a 503.
 * Fastify's own `handlerTimeout` is cleared by the request's `close` event, which Node emits once a body is read.
 */
export function shedOverload(app: FastifyInstance, settings: HttpSettings): void {
  let requests = 0
  const reading = new ByteLine(MAX_READING_BYTES, MAX_BYTES_IN_FLIGHT)
  const working = new ByteLine(MAX_WORKING_BYTES, MAX_BYTES_IN_FLIGHT)
  const sending = new ByteLine(MAX_BYTES_IN_FLIGHT / 2, MAX_BYTES_IN_FLIGHT / 2)
  const silent = app.log.child({}, { level: 'silent' })
  app.decorateRequest('working', null)
  app.decorateRequest('extendDeadline')

  app.addHook('onRequest', (request, reply, done) => {
    const { access, timeoutMs = settings.REQUEST_TIMEOUT_MS } = request.routeOptions.config
    if (access === 'probe') return done()
    if (requests >= settings.MAX_IN_FLIGHT) return done(overloaded())

    requests++
    request.working = working
    const release = () => {
      reply.raw.off('close', release)
      clearTimeout(deadline)
      requests--
      request.working = null
      for (const line of [reading, working, sending]) line.leave(request)
    }
    // Also releases: a pipelined request whose connection broke never gets its `close`.
    const giveUp = () => {
      release()
      if (reply.raw.headersSent) return
      sendProblem(timedOut(), request, reply)
      // The handler will end too late, and Fastify would log that as a second reply, for each request.
      request.log = reply.log = silent
    }
    let deadline = setTimeout(giveUp, timeoutMs)
    request.extendDeadline = (ms) => {
      if (!request.working) return
      for (const line of [reading, working]) line.leave(request)
      clearTimeout(deadline)
      deadline = setTimeout(giveUp, timeoutMs + ms)
    }
    reply.raw.on('close', release)

    // A body that is too long is refused unread.
    const length = Number(request.headers['content-length'] ?? 0)
    if (length <= SMALL_BYTES || length > request.routeOptions.bodyLimit) done()
    else reading.enter(request, length).then(() => done(), done)
  })

  // A chunked body does not say what it weighs. Once it proves not to be small, it counts as the largest.
  app.addHook('preParsing', (request, reply, body, done) => {
    if (!request.headers['transfer-encoding']) return done()
    let arrived = 0
    const scale = new Transform({
      transform(chunk: Buffer, _encoding, next) {
        arrived += chunk.length
        const size = arrived > SMALL_BYTES && request.working ? request.routeOptions.bodyLimit : 0
        reading.enter(request, size).then(() => next(null, chunk), next)
      },
    })
    // Fastify stops listening once it has an answer, or never begins.
    scale.on('error', () => {})
    reply.raw.once('close', () => body.unpipe(scale).resume())
    done(null, body.pipe(scale))
  })

  // An answer is held until its client has read it. Only one that changed nothing can still be refused.
  app.addHook('onSend', (request, _reply, answer, done) => {
    working.leave(request)
    const bytes =
      typeof answer === 'string' && request.working && request.method === 'GET' ? answer.length : 0
    if (bytes <= SMALL_BYTES) done()
    else sending.enter(request, bytes).then(() => done(), done)
  })
}
