import type { Ending, NamedDatabase } from '@tandem/outbox/admin'
import { readSettings, setting } from '@tandem/service/settings'
import { addressSettings, under } from '@tandem/shop/addresses'
import { withQueues } from '@tandem/shop/events'

const types = Object.values(withQueues).flatMap(({ subscriptions, unsubscribedTypes = [] }) =>
  subscriptions.flatMap(({ types }) => types).concat(unsubscribedTypes),
)

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i

/** Orders asks for a cancelled order's payment back by itself, so no advice may have a person return it again. */
const advice: Record<string, string> = {
  placed: 'The order is still placed. It is cancelled once the orders service has applied points.failed.',
  cancelled:
    'The order stays cancelled. Its order.cancelled asks the payment system to return the payment. The customer can place a new order.',
  refunded: 'The order has been refunded, and stays so. Do not return its payment again.',
}

/** The order may have been refunded before the compensation came, so its message alone does not tell. */
async function adviseOnOrder({ correlationId }: Ending, { pool }: NamedDatabase): Promise<string> {
  const id = UUID.test(correlationId ?? '') ? correlationId : null
  const [order] = (await pool.query('select status from orders where id = $1', [id])).rows
  if (!order) return 'The orders service has no such order.'
  return advice[order.status] ?? `The order is ${order.status}.`
}

const consequencesWith = (ordersDatabase: string | undefined) => [
  {
    type: 'order.placed',
    action: 'compensate' as const,
    effect: 'The order earns no points. Unless it has been refunded, it is cancelled.',
    async afterwards(ending: Ending, databases: NamedDatabase[]) {
      const orders = databases.find(({ name }) => name === ordersDatabase)
      return orders
        ? adviseOnOrder(ending, orders)
        : 'The orders database is not in view, so look the order up there.'
    },
  },
  {
    type: 'order.placed',
    action: 'discard' as const,
    effect: 'The order earns no points, and is not cancelled.',
  },
  { type: 'order.placed', action: 'commit' as const, effect: 'The order counts as paid.' },
  {
    type: 'order.placed',
    action: 'rollback' as const,
    effect: 'The order is cancelled, and a later payment is refused.',
    afterwards: 'The order stays cancelled. The customer can place a new one.',
  },
  {
    type: 'order.refunded',
    action: 'discard' as const,
    effect: 'The user keeps the points of the refunded order.',
  },
]

/** What the console says of orders, if it serves the shop. Anybody may call a database of their own "orders". */
export function orderLinks(databases: Record<string, string>) {
  const shopUrls = [process.env.ORDERS_DATABASE_URL, process.env.POINTS_DATABASE_URL]
  if (!Object.values(databases).some((url) => shopUrls.includes(url))) return undefined
  const { ORDERS_URL, POINTS_URL, API_TOKEN } = readSettings(
    { ...addressSettings, API_TOKEN: setting.token },
    process.env,
  )
  const apis = [
    { base: ORDERS_URL, name: 'Orders API', label: 'Order', path: '/orders/{correlationId}' },
    { base: POINTS_URL, name: 'Points API', label: 'Points', path: '/users/{key}' },
  ].flatMap(({ base, ...api }) => (base ? [{ base, ...api }] : []))
  return {
    correlates: 'an order',
    // A browser that follows a link sends no bearer token.
    links: API_TOKEN ? [] : apis.map(({ base, label, path }) => ({ label, url: under(base, path), types })),
    sites: apis.map(({ base, name }) => ({ label: name, url: under(base, '/docs') })),
    consequences: consequencesWith(Object.keys(databases).find((name) => databases[name] === shopUrls[0])),
  }
}
