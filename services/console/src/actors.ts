// Behind a sign-on proxy, a header says who acts. It only names: the token still decides who gets in.

import { isUtf8 } from 'node:buffer'
import type { IncomingMessage } from 'node:http'
import { type App, Problem } from '@tandem/service'

/** Of two such headers the client may have sent one, so they name nobody. */
export function userOf({ headersDistinct }: IncomingMessage, header: string): string | undefined {
  const [user, second] = headersDistinct[header.toLowerCase()] ?? []
  if (!user || second !== undefined) return undefined
  // Node reads a header as Latin-1, and proxies write UTF-8.
  const bytes = Buffer.from(user, 'latin1')
  return isUtf8(bytes) ? bytes.toString() : user
}

/** Every action gets the header's name for its `actor`, whatever its body says. */
export function nameActors(app: App, header: string): void {
  app.addHook('preValidation', async ({ method, raw, body }) => {
    if (method !== 'POST') return
    const actor = userOf(raw, header)
    if (!actor)
      throw new Problem(403, 'no_user', `An action needs one ${header} header, from the proxy`, header)
    if (typeof body === 'object' && body) Object.assign(body, { actor })
  })
}
