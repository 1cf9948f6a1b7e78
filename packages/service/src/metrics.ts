import type { Observer } from '@tandem/outbox'
import { type Backlog, readBacklog } from '@tandem/outbox/admin'
import { Counter, Gauge, Histogram, type Registry } from 'prom-client'
import type { ServiceDatabase } from './database.ts'
import { orElse } from './or-else.ts'

// No label holds a key, an id or an error: those are unbounded, and are the users' data.

type Sample = [labels: Record<string, string>, value: number]

/** A gauge that is read at each scrape. With no samples it is absent, which is not the same as 0. */
function addGauge(
  registry: Registry,
  name: string,
  help: string,
  labelNames: string[],
  read: () => Sample[] | Promise<Sample[]>,
): void {
  new Gauge({
    name,
    help,
    labelNames,
    registers: [registry],
    async collect() {
      const samples = await read()
      this.reset()
      for (const [labels, value] of samples) this.set(labels, value)
    },
  })
}

const seconds = (ms: number | null) => (ms ?? 0) / 1000

/** Counts what this process does with messages. Give the result to the library as its `observer`. */
export function observeMessages(registry: Registry): Observer {
  const registers = [registry]
  const buckets = [0.005, 0.025, 0.1, 0.5, 2.5, 15, 60, 600]
  const published = new Counter({
    name: 'tandem_published_total',
    help: 'Outbox messages sent to the broker, by outcome',
    labelNames: ['type', 'outcome'],
    registers,
  })
  const settled = new Counter({
    name: 'tandem_handled_total',
    help: 'Runs of a handler on an inbox message, by outcome',
    labelNames: ['subscription', 'type', 'outcome'],
    registers,
  })
  const publishLatency = new Histogram({
    name: 'tandem_publish_latency_seconds',
    help: "From a message's enqueue to the broker's answer",
    buckets,
    registers,
  })
  const settleLatency = new Histogram({
    name: 'tandem_handle_latency_seconds',
    help: "From a message's enqueue to its handler's outcome",
    labelNames: ['subscription'],
    buckets,
    registers,
  })
  return {
    published({ type, outcome, latencyMs }) {
      published.inc({ type, outcome })
      publishLatency.observe(seconds(latencyMs))
    },
    settled({ subscription, type, outcome, latencyMs }) {
      settled.inc({ subscription, type, outcome })
      settleLatency.observe({ subscription }, seconds(latencyMs))
    },
  }
}

/** Gauges of a database's unfinished messages. Every process on that database reports the same values. */
export function measureBacklog(registry: Registry, { probePool }: Pick<ServiceDatabase, 'probePool'>): void {
  // The gauges of one scrape, and scrapes that overlap, share one query.
  let reading: Promise<Backlog | undefined> | undefined
  function read() {
    reading ??= orElse(readBacklog(probePool), undefined).finally(() => {
      reading = undefined
    })
    return reading
  }
  function add(name: string, help: string, labelNames: string[], samplesOf: (backlog: Backlog) => Sample[]) {
    addGauge(registry, name, help, labelNames, () =>
      read().then((backlog) => (backlog ? samplesOf(backlog) : [])),
    )
  }
  function perSubscription(name: string, help: string, measure: (inbox: Backlog['inbox'][number]) => number) {
    add(name, help, ['subscription'], ({ inbox }) =>
      inbox.map((row) => [{ subscription: row.subscription }, measure(row)]),
    )
  }

  addGauge(registry, 'tandem_database_up', '1 if the backlog could be read', [], async () => [
    [{}, (await read()) ? 1 : 0],
  ])
  add('tandem_outbox_backlog', 'Messages not yet published', ['status'], ({ outbox }) => [
    [{ status: 'pending' }, outbox.pending - outbox.refused],
    [{ status: 'refused' }, outbox.refused],
  ])
  add(
    'tandem_backlog_oldest_age_seconds',
    'Age of the oldest pending message',
    ['table', 'subscription'],
    ({ outbox, inbox }) => [
      [{ table: 'outbox' }, seconds(outbox.oldestAgeMs)],
      ...inbox.map(
        ({ subscription, oldestAgeMs }): Sample => [{ table: 'inbox', subscription }, seconds(oldestAgeMs)],
      ),
    ],
  )
  perSubscription('tandem_inbox_backlog', 'Messages received and not yet applied', (row) => row.pending)
  perSubscription('tandem_inbox_parked', 'Messages that wait for an operator', (row) => row.parked)
  add('tandem_held_messages', 'Messages not yet released', ['status'], ({ held }) =>
    (['prepared', 'scheduled', 'parked'] as const).map((status) => [{ status }, held[status]]),
  )
}

const BROKER = ['tandem_broker_connected', '1 while the process can use the broker'] as const

export function measureSubscriber(
  registry: Registry,
  tandem: { health(): { broker: boolean; unacknowledged: number } },
): void {
  addGauge(registry, ...BROKER, [], () => [[{}, Number(tandem.health().broker)]])
  addGauge(registry, 'tandem_unacknowledged_deliveries', 'Deliveries not yet stored in the inbox', [], () => [
    [{}, tandem.health().unacknowledged],
  ])
}

export function measureRelay(
  registry: Registry,
  relay: { health(): { broker: boolean; active: boolean; lastPassAt: Date | null } },
): void {
  addGauge(registry, ...BROKER, [], () => [[{}, Number(relay.health().broker)]])
  addGauge(registry, 'tandem_relay_active', '1 while this relay holds the lease', [], () => [
    [{}, Number(relay.health().active)],
  ])
  addGauge(
    registry,
    'tandem_relay_heartbeat_timestamp_seconds',
    'When this relay last finished a pass; 0 before the first',
    [],
    () => [[{}, seconds(relay.health().lastPassAt?.getTime() ?? null)]],
  )
}
