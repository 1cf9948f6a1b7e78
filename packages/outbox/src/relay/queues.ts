// The subscribers' queues, as the relay sees to them: it declares those of its topology, watches those that have
// declared themselves, and removes what operators have retired or unbound.

import type { ConsumeMessage } from 'amqplib'
import type pg from 'pg'
import { type Declarer, Refused } from '../broker/declarer.ts'
import { ownerExchange } from '../broker/layout.ts'
import { queueName, type Topology } from '../broker/topology.ts'
import type { Logger } from '../runtime/logger.ts'
import { LINK_HEADER, MARKER_TYPE, readLink } from '../stream/link.ts'
import { openTypes } from '../stream/routes.ts'
import { READ_SUBSCRIBERS, type Subscriber, typesInForce } from './subscribers.ts'

export type SubscriberQueues = Record<'named' | 'learned', Topology['subscriptions']>

/** Those that the topology has named, and the others to which this outbox has sent anything. */
export async function readQueues(pool: pg.Pool, topology: Topology): Promise<SubscriberQueues> {
  const { rows } = await pool.query<{ known: Subscriber[] }>(
    `${READ_SUBSCRIBERS} where name = any ($1) or last_n is not null`,
    [topology.subscriptions.map(({ name }) => name)],
  )
  const all = rows[0]?.known ?? []
  const named = topology.subscriptions.flatMap(({ name }) => {
    const known = all.find((one) => one.name === name)
    return known?.retired_at && known.in_topology
      ? []
      : [{ name, types: typesInForce(topology, name, known) }]
  })
  const learned = all
    .filter((one) => one.heard_at && !one.retired_at && !named.some(({ name }) => name === one.name))
    .map(({ name, routes }) => ({ name, types: openTypes(routes) }))
  return { named, learned }
}

/** Carries out in the broker what operators have recorded. It does so once, so a queue made later is safe. */
export async function cleanUpBroker(pool: pg.Pool, declarer: Declarer, exchange: string, logger: Logger) {
  const { rows } = await pool.query<{ id: string; known: Subscriber[] }>(
    `select id, (${READ_SUBSCRIBERS} where needs_cleanup) from tandem.stream`,
  )
  const { id, known = [] } = rows[0] ?? {}
  for (const { name, routes, unbound, retired_at: retiredAt } of known) {
    const queue = queueName(exchange, name)
    const isOurs = ({ properties }: ConsumeMessage) =>
      properties.type === MARKER_TYPE || readLink(properties.headers?.[LINK_HEADER], name)?.stream === id
    let refused: string | null = null
    try {
      if (!declarer.mayDeclare) throw new Refused('Declaring is turned off')
      if (!retiredAt) await declarer.unbind(queue, exchange, unbound)
      else {
        const outcome = await declarer.removeQueue(
          queue,
          exchange,
          routes.map(({ type }) => type),
          isOurs,
        )
        // Its consumer's next receipt brings it back. Or that is another sender's relay, which is soon done.
        if (outcome === 'in use') continue
        await declarer.removeExchange(ownerExchange(exchange, name))
        if (outcome === 'kept')
          logger.warn({ queue }, "retired queue kept, since it holds other senders' messages")
      }
    } catch (error) {
      if (!(error instanceof Refused)) throw error
      refused = error.message
      const remove = retiredAt ? 'the queue' : `its bindings to ${unbound.join(', ')}`
      logger.warn({ queue, remove, error: error.message }, "left for the broker's administrator to remove")
    }
    await pool.query(
      `update tandem.subscribers set needs_cleanup = false, cleanup_refused = $4
       where name = $1 and unbound = $2 and retired_at is not distinct from $3`,
      [name, unbound, retiredAt, refused],
    )
  }
}
