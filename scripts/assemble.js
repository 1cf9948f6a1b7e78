// Assembles the root package's dist/ from the built workspace. The @tandem packages go into
// dist/node_modules, where Node finds them by name without a registry ever having heard of them.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root, shippedPackages } from './workspace-packages.js'

const dist = join(root, 'dist')
rmSync(dist, { recursive: true, force: true })
mkdirSync(dist)

for (const { folder, manifest } of shippedPackages()) {
  for (const entry of ['package.json', ...manifest.files]) {
    cpSync(join(folder, entry), join(dist, 'node_modules', manifest.name, entry), { recursive: true })
  }
}

// `bin` and `exports` may not point into a node_modules folder, so these forward to it.
writeFileSync(join(dist, 'tandem.js'), "#!/usr/bin/env node\nimport '@tandem/cli/dist/main.js'\n", {
  mode: 0o755,
})
for (const name of ['index', 'admin', 'testing']) {
  const target = name === 'index' ? '@tandem/outbox' : `@tandem/outbox/${name}`
  for (const extension of ['js', 'd.ts']) {
    writeFileSync(join(dist, `${name}.${extension}`), `export * from '${target}'\n`)
  }
}

// For the relays of the two services, in containers.
const { ordersTopology, pointsTopology } = await import('../packages/contracts/dist/index.js')
mkdirSync(join(dist, 'topology'))
for (const [name, topology] of Object.entries({ orders: ordersTopology, points: pointsTopology })) {
  writeFileSync(join(dist, 'topology', `${name}.json`), `${JSON.stringify(topology, null, 2)}\n`)
}
