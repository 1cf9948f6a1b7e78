import type { Pool } from 'pg'
import type { Registry } from 'prom-client'
import { readStatus } from '../admin/read/read-status.ts'
import type { Backlog, Status } from '../admin/read/status-types.ts'
import { readReadModels } from '../admin/rebuild/read-models.ts'
import { withDeadline } from '../runtime/time.ts'
import { addGauge, type Sample, seconds } from './gauge.ts'
import { addRebuildGauges } from './rebuilds.ts'
import { addReleaseGauges } from './releases.ts'
import { addSagaGauges } from './sagas.ts'
import { addStreamGauges } from './streams.ts'

/** The application's own metrics are in the same scrape, and must not wait for a database that is away. */
const DEADLINE = { ms: 2000, error: () => new Error('The backlog was not read in time') }

/** The gauges of one scrape, and scrapes that overlap, share one reading. It gives undefined if that fails. */
function shared<Value>(read: () => Promise<Value>): () => Promise<Value | undefined> {
  let reading: Promise<Value | undefined> | undefined
  return () => {
    reading ??= withDeadline(DEADLINE, read)
      .catch(() => undefined)
      .finally(() => {
        reading = undefined
      })
    return reading
  }
}

/** Gauges of a database's unfinished messages and its streams. Every process on that database reports the same values. */
export function measureBacklog(registry: Registry, pool: Pool): void {
  const read = shared(() => readStatus(pool, ''))
  function add(name: string, help: string, labelNames: string[], samplesOf: (status: Status) => Sample[]) {
    addGauge(registry, name, help, labelNames, () =>
      read().then((status) => (status ? samplesOf(status) : [])),
    )
  }
  function perSubscription(name: string, help: string, measure: (inbox: Backlog['inbox'][number]) => number) {
    add(name, help, ['subscription'], ({ backlog }) =>
      backlog.inbox.map((row) => [{ subscription: row.subscription }, measure(row)]),
    )
  }

  addGauge(
    registry,
    'tandem_database_up',
    '1 if the backlog could be read',
    [],
    async () => [[{}, (await read()) ? 1 : 0]],
    'min',
  )
  add('tandem_outbox_backlog', 'Messages not yet published', ['status'], ({ backlog: { outbox } }) => [
    [{ status: 'pending' }, outbox.pending - outbox.refused],
    [{ status: 'refused' }, outbox.refused],
  ])
  add(
    'tandem_backlog_oldest_age_seconds',
    'Age of the oldest pending message',
    ['table', 'subscription'],
    ({ backlog: { outbox, inbox } }) => [
      [{ table: 'outbox' }, seconds(outbox.oldestAgeMs)],
      ...inbox.map(
        ({ subscription, oldestAgeMs }): Sample => [{ table: 'inbox', subscription }, seconds(oldestAgeMs)],
      ),
    ],
  )
  perSubscription('tandem_inbox_backlog', 'Messages received and not yet applied', (row) => row.pending)
  perSubscription('tandem_inbox_parked', 'Messages that wait for an operator', (row) => row.parked)
  add('tandem_held_messages', 'Messages not yet released', ['status'], ({ backlog: { held } }) =>
    (['prepared', 'scheduled', 'parked'] as const).map((status) => [{ status }, held[status]]),
  )
  addReleaseGauges(add)
  addStreamGauges(add)
  addSagaGauges(add)
  // A rebuild can make the backlog too large to count in time, and its progress matters most then.
  const readModels = shared(() => readReadModels(pool))
  addRebuildGauges(registry, async () => (await read())?.readModels ?? (await readModels()) ?? [])
}
