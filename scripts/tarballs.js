// Packs the library, the CLI and the whole package into the folder given, or else into tarballs/.
// npm would give the first and the last the same file name.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { isOurs, readManifest, root, shippedPackages } from './workspace-packages.js'
import { entriesOf, writeDist } from './write-dist.js'

const destination = resolve(process.argv[2] ?? 'tarballs')
const stage = mkdtempSync(join(tmpdir(), 'tandem-tarballs-'))
const { scripts, devDependencies, devEngines, ...whole } = readManifest(root)
const library = join(root, 'packages/outbox')

function pack(folder, name) {
  const packed = execFileSync('npm', ['pack', '--silent', folder], { cwd: stage, encoding: 'utf8' })
  const file = join(destination, `${name}-${whole.version}.tgz`)
  cpSync(join(stage, packed.trim()), file)
  console.log(file)
}

function packStaged(name, manifest, fillDist) {
  const folder = join(stage, name)
  fillDist(join(folder, 'dist'))
  for (const file of ['LICENSE', 'README.md']) cpSync(join(root, file), join(folder, file))
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest, null, 2))
  pack(folder, name)
}

mkdirSync(destination, { recursive: true })
pack(library, 'tandem-library')

const product = shippedPackages('packages/cli').map(({ manifest }) => manifest)
const [cli] = product
const needed = product.flatMap(({ dependencies }) => Object.entries(dependencies))
const dependencies = Object.fromEntries(needed.filter(([name]) => !isOurs(name)))
packStaged('tandem-cli', { ...whole, name: cli.name, description: cli.description, dependencies }, (dist) =>
  writeDist(dist, 'packages/cli', { index: entriesOf(cli).index }),
)

const { peerDependencies, peerDependenciesMeta } = readManifest(library)
packStaged(whole.name, { ...whole, peerDependencies, peerDependenciesMeta }, (dist) =>
  cpSync(join(root, 'dist'), dist, { recursive: true }),
)
rmSync(stage, { recursive: true })
