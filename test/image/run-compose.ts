// Runs each command of docker/compose.yaml from the image, as the image's user. Private servers stand in for
// Compose's two. All share this machine's network, so each listens on loopback and on a port of its own.
import assert from 'node:assert/strict'
import { cp, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { parseEnv } from 'node:util'
import { findFreePorts, RABBITMQ_PORTS, startChild, startPostgres, startRabbitmq } from '@tandem/servers'
import { CHECKOUT } from '../support/checkout.ts'
import { until } from '../support/until.ts'
import { buildah, IMAGE, run } from './tools.ts'

const PATIENTLY = { timeoutMs: 90_000, everyMs: 250 }

export async function runCompose(folder: string) {
  // A copy, so that a real docker/.env is neither read nor in the way.
  await cp(join(CHECKOUT, 'docker/create-env.sh'), join(folder, 'create-env.sh'))
  await run(join(folder, 'create-env.sh'), [])
  const secrets = parseEnv(await readFile(join(folder, '.env'), 'utf8'))
  const flags = ['--file=docker/compose.yaml', `--env-file=${join(folder, '.env')}`]
  const { services } = JSON.parse(await run('docker-compose', [...flags, 'config', '--format=json'], secrets))
  console.log('docker-compose accepts docker/compose.yaml')

  const started = []
  const container = await buildah('from', '--pull-never', IMAGE)
  try {
    const port = await findFreePorts(1 + RABBITMQ_PORTS)
    const postgres = await startPostgres({ folder: join(folder, 'postgres'), port })
    started.push(postgres)
    const rabbitmq = await startRabbitmq({ folder: join(folder, 'rabbitmq'), port: port + 1 })
    started.push(rabbitmq)
    const script = ['--set=ON_ERROR_STOP=1', '--file=docker/create-databases.sql', postgres.url]
    await run(join(postgres.programs, 'psql'), script, services.postgres.environment)

    const { config } = JSON.parse(await buildah('inspect', '--type=image', IMAGE)).Docker
    const ours = []
    for (const [name, { build, command, environment, restart }] of Object.entries(services)) {
      if (!build) continue
      const port = await findFreePorts()
      const env = Object.entries({ ...environment, HOST: '127.0.0.1', PORT: `${port}` }).map(
        ([key, value]) => {
          const local = value.replace('@postgres:5432', `@127.0.0.1:${postgres.port}`)
          return `--env=${key}=${key === 'AMQP_URL' ? rabbitmq.url : local}`
        },
      )
      const inImage = (program) => ['run', '--isolation=chroot', ...env, container, '--', ...program]
      ours.push({
        name,
        url: `http://127.0.0.1:${port}`,
        runsOnce: restart === 'no',
        main: inImage([...config.Entrypoint, ...command]),
        healthCheck: inImage(config.Healthcheck.Test.slice(1)),
      })
    }

    for (const { name, main } of ours.filter(({ runsOnce }) => runsOnce)) {
      assert.match(await buildah(...main), /^Applied /)
      console.log(`${name} has migrated`)
    }
    const running = {}
    for (const service of ours.filter(({ runsOnce }) => !runsOnce)) {
      running[service.name] = await startService(service, started)
    }
    await completeAnOrder(running, secrets)
    for (const service of Object.values(running)) await endWithSigterm(service)
  } finally {
    for (const part of started.reverse()) await part.stop()
    await buildah('rm', container)
  }
}

async function startService({ name, url, main, healthCheck }, started) {
  const child = await startChild('buildah', main, { stdio: ['ignore', 'pipe', 'inherit'] })
  started.push(child)
  let log = ''
  child.process.stdout.on('data', (chunk) => {
    log += chunk
  })
  const isHealthy = () =>
    buildah(...healthCheck).then(
      () => true,
      () => false,
    )
  await until(async () => !child.running || (await isHealthy()), PATIENTLY).catch(() => {})
  assert(child.running && (await isHealthy()), `${name} did not become healthy:\n${log}`)

  // A chroot has no pids of its own, so the one in the log is this machine's.
  const { pid } = JSON.parse(log.split('\n')[0])
  assert.match(await readFile(`/proc/${pid}/status`, 'utf8'), /^Uid:\s+1000\s+1000\s/m)
  console.log(`${name} passes the image's health check, as user 1000`)
  return { name, url, pid, exited: child.exited }
}

async function completeAnOrder(running, { API_TOKEN, ADMIN_TOKEN }) {
  async function ask(url, token, body?) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
    const response = await fetch(url, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) })
    assert(response.ok, `${url} answered ${response.status}`)
    return response.json()
  }
  const orders = `${running.orders.url}/orders`
  const items = [{ sku: 'tea', quantity: 2, unitPrice: 1250 }]
  const { id } = await ask(orders, API_TOKEN, { userId: 'ada', items })
  await until(async () => (await ask(`${orders}/${id}`, API_TOKEN)).status === 'completed', PATIENTLY)
  assert.equal((await ask(`${running.points.url}/users/ada`, API_TOKEN)).balance, 25)
  assert.deepEqual((await ask(`${running.console.url}/api/setup`, ADMIN_TOKEN)).databases, [
    'orders',
    'points',
  ])
  console.log('An order has earned its points and is completed')
}

async function endWithSigterm({ name, pid, exited }) {
  const startMs = performance.now()
  process.kill(pid, 'SIGTERM')
  assert.equal(await exited, 'status 0')
  const tookMs = Math.round(performance.now() - startMs)
  assert(tookMs < 10_000, `${name} took ${tookMs} ms to end`)
  console.log(`${name} ended ${tookMs} ms after SIGTERM, with status 0`)
}
