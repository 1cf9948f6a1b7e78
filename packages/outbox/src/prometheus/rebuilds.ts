import type { Registry } from 'prom-client'
import type { ReadModel, Rebuild } from '../admin/rebuild/read-models.ts'
import { addGauge } from './gauge.ts'

/** Each read model has a sample, so that 0 can be told from a failed scrape. */
export function addRebuildGauges(registry: Registry, read: () => Promise<ReadModel[]>): void {
  function add(name: string, help: string, measure: (rebuild: Rebuild) => number) {
    addGauge(registry, name, help, ['subscription'], async () =>
      (await read()).map(({ subscription, rebuild }) => [{ subscription }, rebuild ? measure(rebuild) : 0]),
    )
  }
  add('tandem_rebuilding', '1 while a read model is being rebuilt', ({ state }) =>
    Number(state !== 'finished'),
  )
  add(
    'tandem_rebuild_remaining_messages',
    'Messages that its rebuild has yet to run',
    ({ messages, done }) => messages - done,
  )
}
