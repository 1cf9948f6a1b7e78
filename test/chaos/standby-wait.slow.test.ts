import { createTandem, isDatabaseFault, migrate } from '@tandem/outbox'
import { expect, onTestFinished, test } from 'vitest'
import { clients } from '../clients/clients.ts'
import { Note, SILENT } from '../clients/rig.ts'
import { queryOnce } from '../support/database.ts'
import { ownPostgres, ownStandby } from '../support/own-servers.ts'
import { forTest } from '../support/shop-suite.ts'
import { until } from '../support/until.ts'

const countIs = (url, count, from) =>
  until(() => queryOnce(url, `select 1 / (count(*) = ${count})::integer from ${from}`))

test('a COMMIT that waits for a synchronous standby is never cancelled, by any client', async () => {
  const primary = await forTest(ownPostgres())
  await migrate(primary.url)
  const standby = await forTest(ownStandby(primary))
  await queryOnce(primary.url, `alter system set synchronous_standby_names = '*'`)
  await queryOnce(primary.url, 'select pg_reload_conf()')
  await countIs(primary.url, 1, `pg_stat_replication where sync_state = 'sync'`)
  await standby.stop()

  const errors = await Promise.all(
    Object.entries(clients).map(async ([name, connect]) => {
      const { db, close } = await connect(primary.url)
      onTestFinished(() => Promise.all([close?.(), db.pool.end()]))
      return createTandem({ db, source: 'test', logger: SILENT })
        .transaction((_tx, { enqueue }) => enqueue(Note, name))
        .catch((error) => error)
    }),
  )

  // Each caller has given up by now. A cancel would have ended the wait, and shown the message.
  expect(errors.filter((error) => !isDatabaseFault(error))).toEqual([])
  await countIs(
    primary.url,
    errors.length,
    `pg_stat_activity where wait_event = 'SyncRep' and query ~* 'commit'`,
  )
  await countIs(primary.url, 0, 'tandem.outbox')
  await standby.start()
  for (const { url } of [primary, standby]) await countIs(url, errors.length, 'tandem.outbox')
})
