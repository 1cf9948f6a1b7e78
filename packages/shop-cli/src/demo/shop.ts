import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ShopStack } from '../stack-file.ts'

export interface Order {
  id: string
  userId: string
  status: string
  pointsEarned: number | null
  cancelReason: string | null
}

export interface User {
  id: string
  balance: number
  level: 'bronze' | 'silver' | 'gold'
}

/** The API turned down this one request; others may do better. */
export class Refusal extends Error {}

const PATIENCE_MS = 60_000

/** Asks until there is an answer, or gives undefined after a minute. */
export async function poll<Answer>(
  ask: () => Promise<Answer | undefined | false>,
): Promise<Answer | undefined> {
  const deadline = performance.now() + PATIENCE_MS
  for (let pauseMs = 10; performance.now() < deadline; pauseMs = Math.min(pauseMs * 2, 250)) {
    const answer = await ask()
    if (answer) return answer
    await sleep(pauseMs)
  }
  return undefined
}

/** Every request here is safe to repeat, so a 503 or a broken connection is simply tried again. */
async function send<Body>(method: string, url: string, body?: unknown, extraHeaders = {}) {
  const headers = new Headers({ 'content-type': 'application/json', ...extraHeaders })
  if (process.env.API_TOKEN) headers.set('authorization', `Bearer ${process.env.API_TOKEN}`)
  const answer = await poll(async () => {
    try {
      const response = await fetch(url, {
        method,
        headers,
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(10_000),
      })
      const json = (await response.json()) as Body & { detail?: string }
      return response.status !== 503 && { response, json }
    } catch {
      return undefined
    }
  })
  if (!answer) throw new Error(`${new URL(url).origin} has been unavailable for a minute`)
  const { response, json } = answer
  if (response.status === 401) throw new Error('The stack wants its token: set API_TOKEN')
  if (!response.ok) throw new Refusal(json.detail)
  return { json, replayed: response.headers.has('idempotent-replayed') }
}

export type Shop = ReturnType<typeof shopOf>

/** The two REST APIs, used as any client would. */
export function shopOf({ orders, points }: ShopStack) {
  const userUrl = (id: string) => `${points}/users/${encodeURIComponent(id)}`
  return {
    async place(body: unknown, key: string = randomUUID()) {
      const { json: order, replayed } = await send<Order>('POST', `${orders}/orders`, body, {
        'idempotency-key': key,
      })
      return { order, replayed }
    },
    pay: (id: string) => send('POST', `${orders}/orders/${id}/pay`),
    setStatus: (id: string, status: 'active' | 'frozen') => send('PUT', `${userUrl(id)}/status`, { status }),
    user: async (id: string) => (await send<User>('GET', userUrl(id))).json,
    /** The order, once the points service has answered for it. */
    async settled(id: string): Promise<Order> {
      const order = await poll(async () => {
        const { json } = await send<Order>('GET', `${orders}/orders/${id}`)
        return json.status !== 'placed' && json
      })
      if (!order) throw new Error(`Order ${id} has had no answer for a minute; "tandem trace ${id}" says why`)
      return order
    },
  }
}
