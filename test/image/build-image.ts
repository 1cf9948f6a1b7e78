import assert from 'node:assert/strict'
import { cp } from 'node:fs/promises'
import { join } from 'node:path'
import { buildah, IMAGE, run } from './tools.ts'

const BASE = 'tandem-base'
const CERTIFICATES = '/etc/ssl/certs/ca-certificates.crt'

/** Builds the Dockerfile on a stand-in for node:24-slim, so that no image is pulled. Both stay in buildah's storage. */
export async function buildImage(node: string, folder: string) {
  assert.match(await run(join(node, 'bin/node'), ['--version']), /^v24\./, '--node must hold Node 24')

  console.log('Making a base of Debian and Node 24')
  const root = join(folder, 'base')
  await run('debootstrap', ['--variant=minbase', 'bookworm', root])
  await run('cp', ['-a', `${node}/.`, join(root, 'usr/local')])
  // The build installs packages as this machine does.
  await cp(CERTIFICATES, join(root, CERTIFICATES), { dereference: true })
  const env = [
    'PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
    `NODE_EXTRA_CA_CERTS=${CERTIFICATES}`,
    `npm_config_registry=${await run('npm', ['config', 'get', 'registry'])}`,
  ]
  const container = await buildah('from', 'scratch')
  await buildah('add', container, root, '/')
  await buildah('config', ...env.map((line) => `--env=${line}`), container)
  await buildah('commit', '--rm', '--format=docker', container, BASE)

  console.log(`Building ${IMAGE}`)
  // Only Docker's format keeps the HEALTHCHECK.
  const flags = ['--format=docker', '--pull-never', `--build-arg=BASE=${BASE}`, '--file=docker/Dockerfile']
  await buildah('build', ...flags, '--ignorefile=docker/Dockerfile.dockerignore', `--tag=${IMAGE}`, '.')
}
