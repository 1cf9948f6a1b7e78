import { createHash, timingSafeEqual } from 'node:crypto'
import { BlockList, isIP } from 'node:net'
import type { FastifyInstance } from 'fastify'
import { Problem } from './problem.ts'
import { StartupError } from './settings.ts'

declare module 'fastify' {
  interface FastifyContextConfig {
    /** `public` needs no token. `probe` also takes any Host, and is answered under overload. */
    access?: 'public' | 'probe'
  }
  interface FastifyRequest {
    /** It came with the token that may only read. */
    viewer?: true
  }
}

export interface Token {
  /** The setting that holds it, for messages. */
  name: string
  value: string | undefined
  /** A second token, which may only GET. */
  viewer?: string | undefined
}

const loopback = new BlockList()
loopback.addSubnet('127.0.0.0', 8)
loopback.addAddress('::1', 'ipv6')

function isLoopback(host: string): boolean {
  if (host === '127.0.0.1' || host.toLowerCase() === 'localhost') return true
  const family = isIP(host)
  return family !== 0 && loopback.check(host, family === 6 ? 'ipv6' : 'ipv4')
}

/** Digests have one length, so the comparison's time tells nothing of the token's length either. */
const digest = (text: string) => createHash('sha256').update(text).digest()

function requireToken(app: FastifyInstance, { value, viewer }: Token): void {
  const [full, reading] = [value, viewer].map((token) => (token ? digest(token) : undefined))
  app.addHook('onRequest', (request, _reply, done) => {
    if (request.routeOptions.config.access) return done()
    const given = digest(/^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '')
    if (full && timingSafeEqual(given, full)) return done()
    if (!reading || !timingSafeEqual(given, reading))
      return done(
        new Problem(401, 'unauthorized', 'Authorization must carry the bearer token', 'Authorization'),
      )
    request.viewer = true
    if (request.method === 'GET' || request.method === 'HEAD') return done()
    done(new Problem(403, 'read_only', 'This token may look, but not act', 'Authorization'))
  })
}

/** A web page can point its own name at 127.0.0.1. The Host header then still carries that name. */
function requireLoopbackHost(app: FastifyInstance): void {
  app.addHook('onRequest', (request, _reply, done) => {
    const host = (request.headers.host ?? '').replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1')
    if (isLoopback(host) || request.routeOptions.config.access === 'probe') return done()
    done(
      new Problem(
        403,
        'foreign_host',
        'Without a token, Host must be localhost or a loopback address',
        'Host',
      ),
    )
  })
}

export function guardAccess(app: FastifyInstance, host: string, token: Token): void {
  if (token.value || token.viewer) requireToken(app, token)
  else if (isLoopback(host)) requireLoopbackHost(app)
  else
    throw new StartupError(`${token.name} must be set to listen on ${host}, which is not a loopback address`)
}
