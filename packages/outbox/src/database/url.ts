import querystring from 'node:querystring'
import type pg from 'pg'
import { parse } from 'pg-connection-string'
import { TandemError } from '../errors.ts'
import { OptionalTlsClient } from './optional-tls.ts'

const WITH_PASSWORD = /^(?<user>[a-z]+:\/\/[^:/?#]*):(?<password>.*)(?<rest>@[^@]*)$/s

/** Escape by escape: given a whole text with a bare `%`, Node would spoil the characters outside ASCII. */
const decode = (text: string) => text.replace(/(%[\da-f]{2})+/gi, (escapes) => querystring.unescape(escapes))

/** Whether the last `@` stands where a URL may have one: after the password, in a database's name or in a setting. */
function readsAsWritten(url: string): boolean {
  if (!URL.canParse(url)) return false
  const { pathname, search, hash, password } = new URL(url)
  if (hash.includes('@') || (search.includes('@') && !/^\?\w+=/.test(search))) return false
  return !pathname.includes('@') || (password !== '' && !/@.*[/:]/.test(pathname))
}

const SYSTEM_CA = /(?<=[?&])sslrootcert=system(?=&|$)/
const OPTIONAL_TLS = /(?<=[?&])sslmode=(prefer|allow)(?=&|$)/
const CERTIFICATE = /[?&]ssl(rootcert|cert|key)=/

/** Hosts print URLs with these settings of libpq, which pg takes for a file's name and for a demand of TLS. */
function parseSettings(url: string, tlsIsGiven: boolean) {
  // The last sslmode counts. Anybody can get a certificate from a public CA, so the host's name must be checked.
  if (SYSTEM_CA.test(url)) return parse(`${url.replace(SYSTEM_CA, '')}&sslmode=verify-full`)
  if (!OPTIONAL_TLS.test(url)) return parse(url)
  // Whoever gives certificates means them to be used.
  if (tlsIsGiven || CERTIFICATE.test(url)) return parse(url.replace(OPTIONAL_TLS, 'sslmode=verify-full'))
  return { ...parse(url.replace(OPTIONAL_TLS, 'sslmode=no-verify')), Client: OptionalTlsClient }
}

/** People paste a password as it is, with the `/`, `#`, `?` or `%` that a URL would have to escape. */
function parseLeniently(url: string, tlsIsGiven: boolean) {
  const { user, password, rest } = WITH_PASSWORD.exec(url)?.groups ?? {}
  if (password === undefined) return parseSettings(url, tlsIsGiven)
  if (!readsAsWritten(url))
    return { ...parseSettings(`${user}${rest}`, tlsIsGiven), password: decode(password) }
  const written = new URL(url)
  const given = decode(written.password)
  written.password = ''
  const parsed = parseSettings(written.href, tlsIsGiven)
  return { ...parsed, password: parsed.password || given }
}

/**
 * pg's options for a URL, or for options that may hold one. pg itself lets the URL override all else, so a
 * `password` function and `ssl` would be lost beside it. Here they win.
 */
export function connectionOptions(target: string | pg.PoolConfig): pg.PoolConfig {
  if (typeof target === 'object' && target !== null && target.connectionString === undefined) return target
  const { connectionString: url, ...given } =
    typeof target === 'object' ? { ...target } : { connectionString: target }
  if (typeof url !== 'string' || !/^postgres(ql)?:\/\//.test(url)) {
    throw new TandemError('invalid_option', 'The database URL must begin with postgres:// or postgresql://')
  }
  let parsed: pg.PoolConfig
  try {
    parsed = parseLeniently(url, (given as pg.PoolConfig).ssl !== undefined) as pg.PoolConfig
  } catch (error) {
    throw new TandemError('invalid_option', `The database URL cannot be used: ${(error as Error).message}`)
  }
  const { password = parsed.password, ssl = parsed.ssl } = given as pg.PoolConfig
  const both = typeof parsed.ssl === 'object' && ssl !== false
  // Once pg has used an `ssl` object, its key is no longer enumerable.
  const { key } = Object(ssl)
  return {
    ...given,
    ...parsed,
    password,
    ssl: both ? Object.assign({}, parsed.ssl, ssl, key && { key }) : ssl,
  }
}
