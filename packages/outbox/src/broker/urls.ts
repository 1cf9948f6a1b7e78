import { credentials } from 'amqplib'
import { TandemError } from '../errors.ts'

const HEARTBEAT_SECONDS = 5

export interface Address {
  /** Without the user and password. */
  url: string
  credentials: ReturnType<typeof credentials.plain | typeof credentials.external> | undefined
}

/** Reads `amqpUrl`. Only a comma before a scheme separates two URLs. No error repeats any part of one. */
export function parseBrokerUrls(urls: string | undefined): Address[] {
  return `${urls}`.split(/,(?=\s*amqps?:\/\/)/i).map((text) => parseUrl(text.trim()))
}

/** A broker drops the connection of a process that has frozen after three heartbeats. With 0 it goes by its own, 60 s. */
export function lingerSeconds(urls: string | undefined): number {
  const heartbeats = (urls === undefined ? [] : parseBrokerUrls(urls)).map(
    ({ url }) => Number(new URL(url).searchParams.get('heartbeat')) || 60,
  )
  return 3 * Math.min(Math.max(HEARTBEAT_SECONDS, ...heartbeats), 65_535) + 5
}

function parseUrl(text: string): Address {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (!url || !/^amqps?:$/.test(url.protocol) || isAmbiguous(url)) {
    throw new TandemError(
      'invalid_option',
      'amqpUrl must be amqp:// or amqps:// URLs, separated by commas. In a user, password or virtual host, ' +
        'write / as %2F, ? as %3F, # as %23, @ as %40 and a comma as %2C',
    )
  }
  const login = loginOf(url)
  url.username = url.password = ''
  if (!url.searchParams.has('heartbeat')) url.searchParams.set('heartbeat', `${HEARTBEAT_SECONDS}`)
  return { url: url.href, credentials: login }
}

/** A bare / ? or # ends a password early, and its first half would be taken for the host. */
function isAmbiguous({ username, host, pathname, search, hash }: URL): boolean {
  if (`${host}${pathname}${search}`.includes(',') || `${search}${hash}`.includes('@')) return true
  const isVirtualHost = username !== '' && /^\/[^:/]*$/.test(pathname)
  return pathname.includes('@') && !isVirtualHost
}

function loginOf({ username, password, searchParams }: URL): Address['credentials'] {
  if (searchParams.get('auth_mechanism')?.toLowerCase() === 'external') return credentials.external()
  return username || password ? credentials.plain(decode(username), decode(password)) : undefined
}

/** amqplib reads every escape as Latin-1. Here that is left for those that are not UTF-8. */
function decode(text: string): string {
  return text.replace(/(%[\da-f]{2})+|%u[\da-f]{4}/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes)
    } catch {
      return unescape(escapes)
    }
  })
}
