// `pnpm image [--node FOLDER]`: builds docker/Dockerfile and runs it, with no container engine. As root, on Debian.
// FOLDER is an unpacked Node 24, for the base image. Without it, the image that was built last is checked.
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { buildImage } from './build-image.ts'
import { checkManifest } from './check-manifest.ts'
import { runCompose } from './run-compose.ts'
import { requirePrograms } from './tools.ts'

const { node } = parseArgs({ options: { node: { type: 'string' } } }).values
requirePrograms('buildah', 'debootstrap', 'docker-compose', 'etcd', 'kube-apiserver', 'kubectl', 'openssl')

const folder = await mkdtemp(join(tmpdir(), 'tandem-image-'))
try {
  if (node) await buildImage(resolve(node), folder)
  await runCompose(folder)
  await checkManifest(folder)
  console.log('Passed')
} finally {
  await rm(folder, { recursive: true, force: true })
}
