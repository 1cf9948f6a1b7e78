// Metrics for a prom-client registry. Counters and histograms come from an observer, and gauges are read at each
// scrape.

export { measureBacklog } from './backlog.ts'
export { measureRelay, measureSubscriber } from './health.ts'
export { observeMessages } from './messages.ts'
