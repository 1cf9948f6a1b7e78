import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { Webhook } from 'standardwebhooks'

export type Answer = 'accepted' | 'failed' | 'busy' | 'hung' | 'over the limit' | 'forged'

export interface Arrival {
  atMs: number
  customer: string
  invoice: number
  answer: Answer
}

const STATUS = { accepted: 204, failed: 500, busy: 429, 'over the limit': 429, forged: 401 }

/** Every customer's endpoint, on a bad day. It enforces a limit, and now and then fails, asks for a pause or hangs. */
export async function startReceiver(secret: string, limit: { max: number; perMs: number }) {
  const arrivals: Arrival[] = []
  const webhook = new Webhook(secret)

  /** Also refuses a request that is over five minutes old, which somebody may have recorded and sent again. */
  function isGenuine(body: string, headers: IncomingHttpHeaders): boolean {
    try {
      webhook.verify(body, headers as Record<string, string>)
      return true
    } catch {
      return false
    }
  }

  function answerTo(customer: string, atMs: number): Answer {
    if (atMs - (arrivals.at(-limit.max)?.atMs ?? -Infinity) < limit.perMs) return 'over the limit'
    const turn = arrivals.length + 1
    if (customer === 'dead' || turn % 211 === 0) return 'hung'
    if (turn % 97 === 0) return 'busy'
    return turn % 29 === 0 ? 'failed' : 'accepted'
  }

  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined)
    if (body === undefined) return
    const genuine = isGenuine(body, request.headers)
    const { customer = '', invoice = 0 } = genuine ? JSON.parse(body) : {}
    const atMs = performance.now()
    const answer = genuine ? answerTo(customer, atMs) : 'forged'
    arrivals.push({ atMs, customer, invoice, answer })
    if (answer !== 'hung')
      response.writeHead(STATUS[answer], STATUS[answer] === 429 ? { 'retry-after': '1' } : {}).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { url, arrivals, close: () => server.close().closeAllConnections() }
}
