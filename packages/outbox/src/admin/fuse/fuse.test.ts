import { Registry } from 'prom-client'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { giveTroubles } from '../../../../../test/support/stored-inbox.ts'
import { createFixture, Ping, range, recordEffect, until } from '../../../test/fixture.ts'
import { createReleaseRig } from '../../../test/release-rig.ts'
import { defineEvent } from '../../index.ts'
import { measureBacklog } from '../../prometheus/index.ts'
import { createAdmin, findProblems, trace } from '../index.ts'

const by = { actor: 'on-call', note: 'why' }
const WAITING = 'fuse_id is not null'
const bug = () => {
  throw new TypeError('x is not a function')
}

function operate(t) {
  const database = { name: 'app', pool: t.pool }
  const registry = new Registry()
  measureBacklog(registry, t.pool)
  return {
    admin: createAdmin(database),
    waits: async (id) => (await trace([database], id)).waitingFor,
    scrape: async () => (await registry.metrics()).split('\n'),
  }
}

/** Three messages wait for a fuse, and no worker is left to probe it. */
async function blow(start = (t) => t.release(bug)) {
  const t = await createReleaseRig()
  const replica = await start(t)
  const sent = await t.send(range(3).map((n) => ({ key: `k${n}`, n })))
  await t.reach(3, WAITING)
  await replica.stop()
  const operator = operate(t)
  const [fuse] = (await operator.admin.status()).fuses
  return { ...t, ...operator, fuse, ids: sent.map(({ id }) => id) }
}

test('a fuse counts and lists the messages that wait for it and behind them, and no others of their type', async () => {
  const t = await blow()
  await t.receive([
    { key: 'k0', n: 7 },
    { key: 'k0', n: 8 },
    { key: 'other', n: 9 },
  ])
  expect((await t.admin.status()).fuses).toMatchObject([{ waiting: 3, behind: 2 }])
  const { items } = await t.admin.list('inbox', { fuse: t.fuse.id })
  expect(items.map(({ key }) => key).sort()).toEqual(['k0', 'k0', 'k0', 'k1', 'k2'])
})

test('a blown fuse shows in status, trace and metrics, and a reset lets its messages run', async () => {
  const t = await blow()
  expect(t.fuse).toMatchObject({
    subscription: 'main',
    type: 'ping',
    waiting: 3,
    lastError: expect.stringContaining('x is not'),
  })
  expect(findProblems(await t.admin.status())[0]).toMatchObject({ kind: 'fuse_blown' })
  expect(await t.waits(t.ids[0])).toMatchObject([{ kind: 'fuse', until: null }])
  expect(await t.scrape()).toEqual(
    expect.arrayContaining([
      'tandem_fuses_blown{subscription="main"} 1',
      'tandem_fuse_waiting_messages{subscription="main"} 3',
    ]),
  )

  expect(await t.admin.resetFuse(t.fuse.id, by)).toEqual({ changed: true })
  expect(await t.admin.resetFuse(t.fuse.id, by)).toEqual({ changed: false })
  // They are about to run, so nobody may give them up.
  expect(await t.admin.giveUpFuse(t.fuse.id, by)).toMatchObject({ compensated: 0, parked: 0 })
  expect(await t.scrape()).toContain('tandem_fuses_blown{subscription="main"} 0')
  await t.release(() => {})
  await t.reach(3, `status = 'done' and attempts = 1`)
  expect((await t.admin.history()).items).toMatchObject([
    {
      action: 'fuse.reset',
      actor: 'on-call',
      subscription: 'main',
      note: expect.stringMatching(/^ping \(.*\): why$/),
    },
  ])
  await expect(t.admin.resetFuse('999', by)).rejects.toMatchObject({ code: 'not_found' })
  await expect(t.admin.giveUpFuse('x', by)).rejects.toMatchObject({ code: 'invalid_input' })
})

test('a fuse that is reset too early blows again, and cancels nothing', async () => {
  const t = await blow()
  await t.admin.resetFuse(t.fuse.id, by)
  const [{ now }] = await t.rows('select now()::text')
  await t.release(bug)
  await t.reach(3, `${WAITING} and failed_at > '${now}'`)
  expect((await t.admin.status()).fuses).toMatchObject([{ waiting: 3 }])
})

test('giving up compensates what was counted, and parks a compensation that itself waits', async () => {
  const t = await blow()
  const count = await t.admin.giveUpFuse(t.fuse.id, { ...by, dryRun: true })
  expect(count).toMatchObject({ dryRun: true, compensated: 3, parked: 0 })
  const replica = await t.release(bug)
  await t.send([{ key: 'late', n: 0 }])
  await t.reach(4, WAITING)
  await replica.stop()
  await t.rows(giveTroubles(`compensation_reason = 'no'`, `key = 'k0'`))

  expect(await t.admin.giveUpFuse(t.fuse.id, { ...by, preview: count.preview })).toMatchObject({
    compensated: 2,
    parked: 1,
  })
  await t.release(bug)
  await t.reach(2, `status = 'compensated' and compensation_reason = 'operator'`)
  await t.reach(1, `status = 'parked' and parked_reason = 'compensation_failed'`)
  expect((await t.admin.status()).fuses).toMatchObject([{ waiting: 1 }])
  expect((await t.admin.show('inbox', t.ids[1]))[0].actions).toMatchObject([
    { action: 'inbox.give-up', ...by },
  ])
})

test('giving up parks a type with no compensation, over several batches, and ends the fuse', async () => {
  const f = await createFixture()
  const { admin } = operate(f)
  await f.receive(range(2100).map((n) => ({ key: `k${n}`, n })))
  await f.rows(`insert into tandem.fuses (subscription, type, cause, last_error, blown_at) values ('main', 'ping', 'c', 'e', now());
                ${giveTroubles(`fuse_id = 1, waiting = true, retry_at = 'infinity'`)}`)
  expect(await admin.giveUpFuse('1', by)).toMatchObject({ compensated: 0, parked: 2100 })
  expect(await f.count(`tandem.inbox where status = 'parked' and parked_reason = 'given_up'`)).toBe(2100)
  expect(await f.count(`tandem.actions where action = 'fuse.give-up'`)).toBe(1)
  expect((await admin.status()).fuses).toEqual([])
})

test('an unknown message says what it waits for, and is a problem once it is too old', async () => {
  const t = await createReleaseRig()
  const { admin, waits, scrape } = operate(t)
  const Ping2 = defineEvent('ping', z.object({ n: z.number() }), { version: 2, upcast: { 1: (old) => old } })
  await t.replica((subscription) => subscription.on(Ping, { handle: recordEffect }))
  const [{ id }] = await t.send([{ n: 1 }], Ping2)
  const status = await until(async () => {
    const status = await admin.status()
    return status.unknown.length > 0 && status
  })
  const [{ parksAt }] = status.unknown
  expect(status.unknown).toMatchObject([{ subscription: 'main', type: 'ping', version: 2, waiting: 1 }])
  expect(findProblems(status).map(({ kind }) => kind)).not.toContain('unknown_type')
  expect(findProblems(status, 0)).toContainEqual({
    kind: 'unknown_type',
    text: expect.stringMatching(`ping version 2.*${parksAt}`),
  })
  expect(await waits(id)).toMatchObject([
    { kind: 'unknown_type', until: parksAt, text: expect.stringContaining('ping version 2') },
  ])
  expect(await scrape()).toContain(
    'tandem_inbox_unknown_messages{subscription="main",type="ping",version="2"} 1',
  )

  await admin.act('inbox', 'discard', { ids: [id] }, by)
  expect((await admin.status()).unknown).toEqual([])
  expect(await admin.show('inbox', id)).toMatchObject([{ version: 2, unknownSince: null }])
})
