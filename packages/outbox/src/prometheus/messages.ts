import { Counter, Histogram, type Registry } from 'prom-client'
import type { Observer } from '../runtime/observer.ts'
import { seconds } from './gauge.ts'

/** Counts what this process does with messages. Give the one result to each Tandem and relay as its `observer`. */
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
  const gaps = new Counter({
    name: 'tandem_gaps_total',
    help: 'Gaps that subscribers reported to this relay: opened, closed, or found unfillable',
    labelNames: ['subscription', 'state'],
    registers,
  })
  const resent = new Counter({
    name: 'tandem_resent_total',
    help: 'Messages that this relay sent again to one subscriber',
    labelNames: ['subscription'],
    registers,
  })
  const ignored = new Counter({
    name: 'tandem_receipts_ignored_total',
    help: 'Receipts that this relay ignored as malformed or absurd',
    registers,
  })
  return {
    gap: ({ subscription, state }) => gaps.inc({ subscription, state }),
    resent: ({ subscription, messages }) => resent.inc({ subscription }, messages),
    badReceipt: () => ignored.inc(),
    published({ type, outcome, latencyMs }) {
      published.inc({ type, outcome })
      publishLatency.observe(seconds(latencyMs))
    },
    settled({ subscription, type, outcome, latencyMs, rebuilding }) {
      settled.inc({ subscription, type, outcome })
      // The age of a message that a rebuild runs again says nothing of how long anybody waits.
      if (!rebuilding) settleLatency.observe({ subscription }, seconds(latencyMs))
    },
  }
}
