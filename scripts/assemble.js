// Assembles the root package's dist/ from the built workspace.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ordersTopology, pointsTopology, withQueues } from '../packages/shop/dist/events/index.js'
import { readManifest, root } from './workspace-packages.js'
import { entriesOf, writeDist } from './write-dist.js'

const dist = join(root, 'dist')
const entries = (name) => entriesOf(readManifest(join(root, 'packages', name)))
writeDist(dist, 'packages/shop-cli', { ...entries('outbox'), cli: entries('cli').index })

// For the relays of the two services, in containers, and for `tandem definitions`.
mkdirSync(join(dist, 'topology'))
const topologies = {
  orders: ordersTopology,
  points: pointsTopology,
  'orders-with-queues': withQueues.orders,
  'points-with-queues': withQueues.points,
}
for (const [name, topology] of Object.entries(topologies)) {
  writeFileSync(join(dist, 'topology', `${name}.json`), `${JSON.stringify(topology, null, 2)}\n`)
}
