import { type Aggregator, Gauge, type Registry } from 'prom-client'

// No label holds a key, an id or an error: those are unbounded, and are the users' data.

export type Sample = [labels: Record<string, string>, value: number]

export const seconds = (ms: number | null) => (ms ?? 0) / 1000

/**
 * A gauge that is read at each scrape. With labels and no samples it is absent, which is not the same as 0.
 * `aggregator` joins the workers of a Node cluster. They mostly report the same fact, which a sum would multiply.
 */
export function addGauge(
  registry: Registry,
  name: string,
  help: string,
  labelNames: string[],
  read: () => Sample[] | Promise<Sample[]>,
  aggregator: Aggregator = 'max',
): void {
  new Gauge({
    name,
    help,
    labelNames,
    aggregator,
    registers: [registry],
    async collect() {
      const samples = await read()
      this.reset()
      for (const [labels, value] of samples) this.set(labels, value)
    },
  })
}
