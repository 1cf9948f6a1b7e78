import type { Aggregator, Registry } from 'prom-client'
import type { Relay } from '../relay/relay.ts'
import type { Tandem } from '../tandem.ts'
import { addGauge, seconds } from './gauge.ts'

const BROKER = 'tandem_broker_connected'

interface BrokerUser {
  health(): { broker: boolean }
}

/** By gauge, not by registry, which can be cleared and used again. */
const brokerUsers = new WeakMap<object, BrokerUser[]>()

function addValue(
  registry: Registry,
  name: string,
  help: string,
  read: () => number | boolean,
  aggregator?: Aggregator,
): void {
  addGauge(registry, name, help, [], () => [[{}, Number(read())]], aggregator)
}

/** A process may hold a subscriber and a relay. They share the gauge, which is 1 while both are connected. */
function measureBroker(registry: Registry, user: BrokerUser): void {
  const users = brokerUsers.get(registry.getSingleMetric(BROKER) ?? {}) ?? []
  if (users.push(user) > 1) return
  addValue(
    registry,
    BROKER,
    '1 while the process can use the broker',
    () => users.every((one) => one.health().broker),
    'min',
  )
  brokerUsers.set(registry.getSingleMetric(BROKER) as object, users)
}

/** Gauges of what a Tandem's `health()` says. */
export function measureSubscriber(registry: Registry, tandem: Pick<Tandem<unknown>, 'health'>): void {
  measureBroker(registry, tandem)
  addValue(
    registry,
    'tandem_unacknowledged_deliveries',
    'Deliveries not yet stored in the inbox',
    () => tandem.health().unacknowledged,
    'sum',
  )
}

/** Gauges of what a relay's `health()` says. */
export function measureRelay(registry: Registry, relay: Pick<Relay, 'health'>): void {
  measureBroker(registry, relay)
  addValue(registry, 'tandem_relay_active', '1 while this relay holds the lease', () => relay.health().active)
  addValue(
    registry,
    'tandem_relay_heartbeat_timestamp_seconds',
    'When this relay last finished a pass; 0 before the first',
    () => seconds(relay.health().lastPassAt?.getTime() ?? null),
  )
  addGauge(
    registry,
    'tandem_queue_refused',
    '1 for each queue that the broker refuses this relay',
    ['queue'],
    () => relay.health().refusedQueues.map((queue) => [{ queue }, 1]),
  )
}
