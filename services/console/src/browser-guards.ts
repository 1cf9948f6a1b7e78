import type { IncomingHttpHeaders } from 'node:http'
import { type App, Problem } from '@tandem/service'

const policy = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // No code on the page, ours or a library's, can turn a string into markup.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ')

const headers = {
  'content-security-policy': policy,
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
}

/**
 * Sec-Fetch-Site is the browser's own verdict, and survives a proxy that rewrites Host. Browsers send it
 * only to HTTPS and loopback; elsewhere Origin decides. A request with neither does not come from a page.
 */
function isFromAnotherOrigin({ 'sec-fetch-site': site, origin, host }: IncomingHttpHeaders): boolean {
  if (site) return site !== 'same-origin'
  return origin !== undefined && URL.parse(origin)?.host !== host
}

/** Keeps other sites from acting through an operator's browser, and messages' text from running in it. */
export function guardBrowsers(app: App): void {
  app.addHook('onRequest', async (request) => {
    if (!['GET', 'HEAD'].includes(request.method) && isFromAnotherOrigin(request.headers)) {
      throw new Problem(403, 'foreign_origin', 'Actions must come from the console’s own page', 'Origin')
    }
  })
  app.addHook('onSend', async (_request, reply) => {
    reply.headers(headers)
    if (!reply.hasHeader('cache-control')) reply.header('cache-control', 'no-store')
  })
}
