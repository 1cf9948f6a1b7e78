import { DatabaseSetup, type OutboxOrInbox } from 'pg-transactional-outbox'
import type { Database } from '../trial.ts'
import type { PeerSettings } from './settings.ts'

/** Slots belong to the server, so their names include the database's. */
export const slotName = (url: string, box: OutboxOrInbox) => `${new URL(url).pathname.slice(1)}_${box}`

/** Runs the peer's own setup SQL for the table, and for only the listener in use. */
export async function installPeer({ client, url }: Database, box: OutboxOrInbox, settings: PeerSettings) {
  const config = {
    outboxOrInbox: box,
    database: client.database ?? '',
    schema: 'public',
    table: box,
    listenerRole: 'postgres',
    publication: box,
    replicationSlot: slotName(url, box),
    nextMessagesName: `next_${box}_messages`,
  }
  await client.query(DatabaseSetup.dropAndCreateTable(config))
  if (settings.listener === 'replication') {
    await client.query(DatabaseSetup.setupReplicationCore(config))
    await client.query(DatabaseSetup.setupReplicationSlot(config))
    return
  }
  await client.query(DatabaseSetup.createPollingFunction(config))
  await client.query(DatabaseSetup.setupPollingIndexes(config))
  if (settings.pool === undefined) return
  // Not among its own indexes. It saves each poll from sorting the backlog.
  await client.query(
    `create index on ${box} (segment, created_at) include (id) where processed_at is null and abandoned_at is null`,
  )
}
