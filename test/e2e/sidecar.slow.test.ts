import { findFreePorts, startChild } from '@tandem/servers'
import { expect, onTestFinished, test } from 'vitest'
import { createStreamRig } from '../../packages/outbox/test/stream-rig.ts'
import { CLI } from '../support/checkout.ts'
import { ownRabbitmq } from '../support/own-servers.ts'
import { until } from '../support/until.ts'

test('a sidecar needs only a source, and is not ready without receipts unless it is told to go without', async () => {
  const broker = await ownRabbitmq()
  onTestFinished(() => broker.remove())
  const t = await createStreamRig()
  await broker.ctl('add_user', 'sidecar', 'sidecar')
  await broker.ctl('set_permissions', 'sidecar', '^[^:]*$', '^[^:]*$', '^[^:]*$')
  async function startSidecar(AMQP_URL, more) {
    const PORT = String(await findFreePorts(1))
    const child = await startChild(process.execPath, [CLI, 'relay', '--source', 'billing'], {
      env: { PORT, DATABASE_URL: t.url, AMQP_URL, AMQP_EXCHANGE: t.exchange, ...more },
      stdio: 'ignore',
    })
    onTestFinished(() => child.stop())
    return { stop: () => child.stop(), readiness: () => fetch(`http://127.0.0.1:${PORT}/readyz`) }
  }
  const forbidden = `amqp://sidecar:sidecar@127.0.0.1:${broker.port}`
  const untold = await startSidecar(forbidden)
  await until(async () => (await (await untold.readiness()).text()).includes('Not ready: receipts'))
  await untold.stop()
  const told = await startSidecar(forbidden, { AMQP_RECEIPTS: 'false' })
  await until(async () => (await told.readiness()).ok)
  await told.stop()

  await startSidecar(broker.url)
  await t.publish(0, 3)
  await t.consume({ amqpUrl: broker.url })
  await t.applied(3)
  expect(await t.rows('select distinct source from tandem.inbox')).toEqual([{ source: 'billing' }])
}, 180_000)
