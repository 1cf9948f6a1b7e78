import { expect, onTestFinished, test } from 'vitest'
import { createDatabase, queryOnce } from '../../../../test/support/database.ts'
import { FORMATS, openFormat } from '../../../../test/support/formats.ts'
import { migrate } from '../index.ts'

async function restore(release) {
  const { url, drop } = await createDatabase()
  onTestFinished(() => drop().then(() => {}))
  await openFormat(release).restore('orders', url)
  return url
}

test.each(FORMATS)(
  'all that %s published can be sent again, in order, on the routes that it had',
  async (release) => {
    const url = await restore(release)
    await migrate(url)

    const published = await queryOnce(
      url,
      `select key, message_id from tandem.outbox where status = 'published' and type in ('order.placed', 'order.refunded')
     order by key, position`,
    )
    const logged = await queryOnce(
      url,
      `select key, message_id from tandem.subscribers, tandem.stream, tandem.read_log(0, head, routes, 1000, 1000000)
     where name = 'points' order by key collate "C", n`,
    )
    expect(published.length).toBeGreaterThan(1)
    expect(logged).toEqual(published)
    // A relay of that release which is still running must not begin an epoch.
    expect(await queryOnce(url, 'select holder from tandem.relay')).toEqual([{ holder: null }])
  },
)

test.each([
  ['has passed the beginning of a route has asked for it, whatever gap it has', 6, 0],
  ['is being filled may ask again', 4, undefined],
])('a subscriber of 0.2.0 that %s', async (_, acknowledged, asked) => {
  const url = await restore('0.2.0')
  await queryOnce(
    url,
    `update tandem.subscribers set routes = '[{"type": "order.placed", "since": 5, "until": null}]',
       begins = 0, acknowledged = ${acknowledged}, gap_since = now() where name = 'points'`,
  )
  await migrate(url)
  const [{ routes }] = await queryOnce(url, `select routes from tandem.subscribers where name = 'points'`)
  expect(routes).toEqual([{ type: 'order.placed', since: 5, until: null, asked }])
})

test('what 0.1.0 has kept does not pass for expired', async () => {
  const url = await restore('0.1.0')
  await queryOnce(url, 'delete from tandem.outbox where position = 1')
  await migrate(url)
  const expired = `select bool_or(expired_through > (select min(published_at) from tandem.outbox)) as kept from tandem.stream_types`
  expect(await queryOnce(url, expired)).toEqual([{ kept: false }])
})
