// Has a real Kubernetes API server judge docker/kubernetes.yaml. It has no node, so no pod is run.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { findFreePorts, startChild } from '@tandem/servers'
import { CHECKOUT } from '../support/checkout.ts'
import { until } from '../support/until.ts'
import { IMAGE, run } from './tools.ts'

const MANIFEST = 'docker/kubernetes.yaml'

export async function checkManifest(folder: string) {
  const images = (await readFile(join(CHECKOUT, MANIFEST), 'utf8')).match(/(?<=image: ).*/g)
  assert.deepEqual(new Set(images), new Set([IMAGE]))

  const port = await findFreePorts(3)
  const [etcdUrl, peerUrl] = [1, 2].map((offset) => `http://127.0.0.1:${port + offset}`)
  const file = (name) => join(folder, name)
  const token = randomUUID()
  await writeFile(file('tokens.csv'), `${token},admin,admin,system:masters\n`)
  await writeFile(file('kubeconfig'), '')
  await run('openssl', ['genrsa', '-out', file('accounts.key'), '2048'])

  const etcdFlags = [
    `--data-dir=${file('etcd')}`,
    `--listen-client-urls=${etcdUrl}`,
    `--advertise-client-urls=${etcdUrl}`,
    `--listen-peer-urls=${peerUrl}`,
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=default=${peerUrl}`,
  ]
  const apiFlags = [
    `--etcd-servers=${etcdUrl}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    `--secure-port=${port}`,
    `--cert-dir=${file('certificates')}`,
    `--token-auth-file=${file('tokens.csv')}`,
    '--service-account-issuer=tandem',
    `--service-account-key-file=${file('accounts.key')}`,
    `--service-account-signing-key-file=${file('accounts.key')}`,
  ]
  const access = [
    `--kubeconfig=${file('kubeconfig')}`,
    `--cache-dir=${file('cache')}`,
    `--server=https://127.0.0.1:${port}`,
    `--certificate-authority=${file('certificates/apiserver.crt')}`,
    `--token=${token}`,
  ]
  const kubectl = (...args) => run('kubectl', [...access, ...args])

  const etcd = await startChild('etcd', etcdFlags, { stdio: 'ignore' })
  const api = await startChild('kube-apiserver', apiFlags, { stdio: 'ignore' })
  try {
    const label = () => kubectl('label', 'namespace', 'default', 'pod-security.kubernetes.io/warn=restricted')
    await until(label, { timeoutMs: 90_000, everyMs: 1000 })
    await kubectl('apply', '--validate=strict', '--warnings-as-errors', `--filename=${MANIFEST}`)
    const { gitVersion } = JSON.parse(await kubectl('get', '--raw=/version'))
    console.log(`Kubernetes ${gitVersion} accepts ${MANIFEST}, under the restricted pod security standard`)
  } finally {
    await api.kill()
    await etcd.kill()
  }
}
