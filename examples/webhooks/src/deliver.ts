import { type Message, Rejection, Setback, Unavailable } from '@tandem/outbox'
import { Webhook } from 'standardwebhooks'

const REQUEST_TIMEOUT_MS = 2000

export interface Endpoint {
  url: string
  /** As Standard Webhooks has it: `whsec_`, and then the key in base64. */
  secret: string
}

/** Makes one request, and turns each way in which it can fail into what Tandem should do next. */
export async function deliver({ id, data }: Message, { url, secret }: Endpoint, signal: AbortSignal) {
  const body = JSON.stringify(data)
  const now = new Date()
  const giveUp = new AbortController()
  const timer = setTimeout(() => giveUp.abort(new Error('No answer in time')), REQUEST_TIMEOUT_MS)
  const response = await fetch(url, {
    method: 'POST',
    body,
    redirect: 'manual',
    signal: AbortSignal.any([signal, giveUp.signal]),
    headers: {
      'content-type': 'application/json',
      'webhook-id': id, // The same on every repeat: the receiver's idempotency key.
      'webhook-timestamp': `${Math.floor(now.getTime() / 1000)}`,
      'webhook-signature': new Webhook(secret).sign(id, now, body),
    },
  })
    .catch((cause) => Promise.reject(new Unavailable('The endpoint cannot be reached', { cause })))
    .finally(() => clearTimeout(timer))
  await response.body?.cancel()

  const { ok, status, headers } = response
  if (ok) return
  if (status === 410) throw new Rejection('gone')
  if (status !== 429 && status < 500) throw new Setback(`HTTP ${status}`)
  throw new Unavailable(`HTTP ${status}`, { retryAfterMs: retryAfterMs(headers.get('retry-after') ?? '') })
}

/** The header is a number of seconds, or a date. Without it this is NaN, and Tandem backs off by itself. */
const retryAfterMs = (header: string) =>
  /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()
