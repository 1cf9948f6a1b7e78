import { Broker } from '../../broker/broker.ts'
import { type QueueRoute, readRoutes } from '../read/read-routes.ts'
import { select } from '../select.ts'
import type { NamedDatabase } from '../tables.ts'
import type { ReconcileOptions } from './options.ts'
import { passMarker } from './pass-marker.ts'
import type { Report } from './report.ts'

/** The way from one database's outbox to one subscription. */
export interface Pairing {
  sender: NamedDatabase
  /** Missing unless exactly one of the databases has the subscription. */
  receiver: NamedDatabase | undefined
  source: string
  subscription: string
  queue: string
  routes: QueueRoute[]
  ordered: boolean
  what: string
  /** Waits for all that was confirmed before the call to arrive or be lost. Resolves to what went wrong, if anything. */
  flush(): Promise<string | undefined>
}

export type WholePairing = Pairing & { receiver: NamedDatabase }
export const isWhole = (pairing: Pairing): pairing is WholePairing => pairing.receiver !== undefined

export async function findPairings(databases: NamedDatabase[], report: Report, options: ReconcileOptions) {
  const subscriptions = []
  for (const database of databases) {
    const known = await select<{ name: string; ordered: boolean }>(
      database.pool,
      'select name, ordered from tandem.subscriptions',
    )
    subscriptions.push(...known.map((one) => ({ ...one, database })))
  }

  const pairings: Pairing[] = []
  for (const sender of databases) {
    const routes = await readRoutes(sender.pool)
    for (const { source, subscription, queue } of new Map(
      routes.map((one) => [one.subscription, one]),
    ).values()) {
      const [found, rival] = subscriptions.filter(({ name }) => name === subscription)
      const what = `messages from ${sender.name} to subscription ${subscription}`
      if (!found) report.skip(`${what}: none of the databases given has that subscription`)
      else if (rival) {
        report.giveUp(
          `${what}: both ${found.database.name} and ${rival.database.name} have a subscription of that name`,
        )
      }
      const pairing: Pairing = {
        sender,
        receiver: rival ? undefined : found?.database,
        source,
        subscription,
        queue,
        routes: routes.filter((one) => one.subscription === subscription),
        ordered: found?.ordered ?? true,
        what,
        flush: () => flush(pairing, options),
      }
      pairings.push(pairing)
    }
  }
  return pairings
}

async function flush({ sender, receiver, subscription, queue }: Pairing, options: ReconcileOptions) {
  const { amqpUrl, markerTimeoutMs = 30_000 } = options
  if (!amqpUrl) return 'no broker URL was given'
  if (!receiver) return `the database of subscription ${subscription} was not given`
  const way = { outbox: sender.pool, inbox: receiver.pool, subscription, queue }
  return passMarker(new Broker(options, 'tandem reconcile'), way, markerTimeoutMs).then(
    () => undefined,
    (error: Error) => error.message,
  )
}
