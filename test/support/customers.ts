import { randomUUID } from 'node:crypto'
import { Agent, request } from 'node:http'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

const ANSWER_TIMEOUT_MS = 6000
const GIVE_UP_MS = 120_000

/** An order as its customer knows it. */
export interface ToldOrder {
  id: string
  idempotencyKey: string
  userId: string
  total: number
  redeemPoints: number
  /** `unpaid` when its payment was cancelled or failed, so that it must never reach the points service. */
  fate: 'applied' | 'compensated' | 'unpaid'
  sentAt: number
  answeredAt: number
  /** How many tries it took to get an answer. */
  tries: number
  refund?: { sentAt: number; answeredAt: number }
}

export type Customers = ReturnType<typeof createCustomers>

/** Clients that behave as the API asks: they repeat a request until it is answered, and remember the answer. */
export function createCustomers(urlsOf: (service: 'orders' | 'points') => string[]) {
  const agent = new Agent({ keepAlive: true })
  const orders: ToldOrder[] = []
  /** Answers that no fault excuses. */
  const surprises: string[] = []
  let clock = 0

  function ask(method: string, url: string, body: unknown, headers = {}) {
    return new Promise<{ status?: number; body: string }>((resolve, reject) => {
      const type = body ? { 'content-type': 'application/json' } : {}
      const options = { method, agent, headers: { ...type, ...headers }, timeout: ANSWER_TIMEOUT_MS }
      const sending = request(url, options, (response) => {
        text(response).then((body) => resolve({ status: response.statusCode, body }), reject)
      })
      sending.on('timeout', () => sending.destroy(new Error('No answer'))).on('error', reject)
      sending.end(JSON.stringify(body))
    })
  }

  async function insist(service, method: string, path: string, { body, headers, expected }) {
    const sentAt = ++clock
    const deadline = Date.now() + GIVE_UP_MS
    for (let tries = 1; Date.now() < deadline; tries++) {
      const urls = urlsOf(service)
      const answer = await ask(method, urls[(sentAt + tries) % urls.length] + path, body, headers).catch(
        () => {},
      )
      if (answer && expected.includes(answer.status)) return { ...answer, sentAt, answeredAt: ++clock, tries }
      if (answer && answer.status !== 503) surprises.push(`${method} ${path} answered ${answer.body}`)
      await sleep(Math.min(500, 25 * (tries - 1) ** 2))
    }
    throw new Error(`${method} ${path} had no answer for ${GIVE_UP_MS} ms`)
  }

  const move = (order: ToldOrder, name: string, expected: number[]) =>
    insist('orders', 'POST', `/orders/${order.id}/${name}`, { expected })

  return {
    orders,
    surprises,

    async place(userId: string, { total = 1000, redeemPoints = 0, payment = 'paid', fate = 'applied' } = {}) {
      const idempotencyKey = randomUUID()
      const { body, sentAt, answeredAt, tries } = await insist('orders', 'POST', '/orders', {
        body: { userId, items: [{ sku: 'mug', quantity: 1, unitPrice: total }], redeemPoints, payment },
        headers: { 'idempotency-key': idempotencyKey },
        expected: [201],
      })
      const { id } = JSON.parse(body)
      const order = {
        id,
        idempotencyKey,
        userId,
        total,
        redeemPoints,
        fate,
        sentAt,
        answeredAt,
        tries,
      } as ToldOrder
      // A pending order joins its user's line only when it is paid for.
      if (payment === 'pending') order.answeredAt = Infinity
      orders.push(order)
      return order
    },

    /** Pays for or cancels a pending order. A 409 says that the check-back decided the other way first. */
    async decide(order: ToldOrder, decision: 'pay' | 'cancel') {
      const { status, answeredAt } = await move(order, decision, [200, 409])
      order.fate = (decision === 'pay') === (status === 200) ? 'applied' : 'unpaid'
      order.answeredAt = answeredAt
    },

    async refund(order: ToldOrder) {
      const { status, sentAt, answeredAt } = await move(
        order,
        'refund',
        order.fate === 'applied' ? [200] : [200, 409],
      )
      if (status === 200) order.refund = { sentAt, answeredAt }
    },

    setStatus: (userId: string, status: 'active' | 'frozen') =>
      insist('points', 'PUT', `/users/${userId}/status`, { body: { status }, expected: [200] }),

    close: () => agent.destroy(),
  }
}
