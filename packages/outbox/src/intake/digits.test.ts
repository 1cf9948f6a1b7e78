import { expect, test } from 'vitest'
import { createReleaseRig } from '../../test/release-rig.ts'
import { defineEvent } from '../index.ts'

test('the inbox keeps every digit, and a number or attribute that jsonb cannot hold stops nothing', async () => {
  const t = await createReleaseRig()
  await t.replica((subscription) => subscription.on(defineEvent('ping', {}), { handle() {} }))
  const exact = ['9007199254740993', '{"id": -12345678901234567890}', '[1, 0.1234567890123456789]', '[1.50]']
  for (const data of exact) await t.rows(`select tandem.enqueue('ping', null, $1)`, data)
  await t.reach(4, 'true')

  const channel = await t.channel()
  const rests = ['"note":"\\u0000","data":[1.50]', '"data":[1.50,1e-9999]', `"data":0.${'1'.repeat(20_000)}`]
  for (const [id, rest] of rests.entries()) {
    const body = `{"specversion":"1.0","id":"${id}","source":"other","type":"ping",${rest}}`
    channel.publish(t.exchange, 'ping', Buffer.from(body))
  }
  await t.reach(5, `status = 'done'`)
  const stored = await t.rows('select data::text from tandem.inbox order by position')
  expect(stored.map(({ data }) => data)).toEqual([...exact, '[1.5]', '[1.5, 0]', '0.1111111111111111'])
  // The first two would reach the handler rounded.
  expect(await t.count(`tandem.inbox where status = 'parked'`)).toBe(2)
  expect(t.logs.filter(({ level }) => level !== 'info')).toHaveLength(2)
})
