import { describe, expect, inject, test } from 'vitest'
import { storeInInbox } from '../../../../../test/support/stored-inbox.ts'
import { createFixture, Ping, Pong, recordEffect, until } from '../../../test/fixture.ts'
import { createAdmin, Report, reconcileMessages } from '../index.ts'

const by = { actor: 'on-call' }
const dropping = { ...by, dropMessages: true }

async function reconcile(fixtures, options = {}) {
  const report = new Report()
  const databases = Object.entries(fixtures).map(([name, { pool }]) => ({ name, pool }))
  await reconcileMessages(databases, report, options)
  return report
}

describe('from the inbox to the outbox', () => {
  /** A sender `shop` and an inbox, filled by hand. Times are minutes ago. */
  async function createBooks() {
    const f = await createFixture()
    await f.rows(`update tandem.relay set claimed_source = 'shop', retention_days = 0.001`)
    const start = Date.now()
    const at = (minutes) => new Date(start - minutes * 60_000)
    const sent = (id, minutes, { type = 'reply', cause = null, data = '1' } = {}) =>
      f.rows(
        `insert into tandem.outbox (message_id, type, causation_id, data, size_bytes, status, created_at, published_at)
         values ($1, $2, $3, $4, 1, 'published', $5, $5)`,
        ...[id, type, cause, data, at(minutes)],
      )
    const received = (
      id,
      minutes,
      { source = 'shop', type = 'reply', cause = null, data = '1', status = 'done' } = {},
    ) =>
      f.rows(
        storeInInbox(
          'subscription, source, message_id, type, causation_id, data, size_bytes, ordered, status, sent_at, received_at, finished_at',
          `values ('s', $1, $2, $3, $4, $5, 1, false, $6::text, $7::timestamptz, $7, case when $6 not in ('pending', 'parked') then $7 end)`,
        ),
        ...[source, id, type, cause, data, status, at(minutes)],
      )
    const both = async (...message) => {
      await sent(...message)
      await received(...message)
    }
    const findings = async () =>
      (await reconcile({ f })).findings.map(({ kind, messageId }) => `${kind} ${messageId}`)
    return { ...f, sent, received, both, findings, check: () => reconcile({ f }) }
  }

  test('what retention took is no finding, and what a restore took is, even from an empty outbox', async () => {
    const t = await createBooks()
    await t.both('expired', 50)
    await t.both('expired too', 40)
    await t.rows(`select tandem.expire_outbox('-infinity')`)
    await t.received('foreign', 30, { source: 'elsewhere' })
    await t.received('discarded', 30, { status: 'discarded' })
    expect(await t.check()).toMatchObject({ consistent: true, notChecked: [] })

    await t.received('forgotten', 20)
    expect(await t.findings()).toEqual(['unknown_message forgotten'])
    await t.both('kept', 10)
    await t.received('forgotten later', 5)
    expect(await t.findings()).toEqual(['unknown_message forgotten', 'unknown_message forgotten later'])
  })

  test('a second run is judged by its replies', async () => {
    const t = await createBooks()
    const rerun = (cause, status = 'done') => t.received(cause, 5, { source: 'elsewhere', status })
    for (const cause of ['a', 'b', 'c', 'd', 'e', 'f', 'g']) {
      await t.received(`${cause}1`, 20, { cause, data: cause === 'a' ? '{"n": 1, "big": 1e30}' : '1' })
      await rerun(cause, cause === 'e' ? 'parked' : 'done')
    }
    await t.sent('a1', 5, { cause: 'a', data: '{"big": 1000000000000000000000000000001, "n": 1.0}' })
    await t.sent('b1', 5, { cause: 'b', data: '2' })
    await t.both('c2', 5, { cause: 'c' })
    await t.both('d2', 5, { cause: 'd', type: 'refusal' })
    // The first run replied twice, and the second once.
    await t.received('f2', 20, { cause: 'f' })
    await t.sent('f1', 5, { cause: 'f' })
    // An operator has discarded the repeat in time.
    await t.sent('g2', 5, { cause: 'g' })
    await t.received('g2', 5, { cause: 'g', status: 'discarded' })
    await t.received('order-7', 20)
    await t.sent('order-7', 5, { data: '2' })

    expect(await t.findings()).toEqual([
      'diverged_run b1',
      'doubled_effect c1',
      'diverged_run d1',
      'diverged_run e1',
      'diverged_run f2',
      'reused_id order-7',
    ])
  })

  test('a second run that has yet to happen leaves the verdict open', async () => {
    const t = await createBooks()
    await t.received('reply', 20, { cause: 'a' })
    await t.received('a', 5, { source: 'elsewhere', status: 'pending' })
    expect(await t.check()).toMatchObject({
      consistent: null,
      notChecked: [expect.stringMatching(/^1 .* run again/)],
    })
  })

  test('a reply is not called forgotten while its cause may be on its way to the restored sender', async () => {
    const [t, origin] = await Promise.all([createBooks(), createBooks()])
    await origin.rows(`update tandem.relay set claimed_source = 'origin';
      insert into tandem.subscribers (name, routes) values ('s', '[{"type": "request", "since": 0}]')`)
    await t.rows(
      `insert into tandem.subscriptions (name, ordered, types, compensated_types) values ('s', true, '{request}', '{}')`,
    )
    await origin.sent('a', 0, { type: 'request' })
    await origin.rows('update tandem.outbox set published_at = now()')
    await origin.received('reply', 0, { cause: 'a' })
    expect(await reconcile({ t, origin })).toMatchObject({
      consistent: null,
      notChecked: [expect.stringMatching(/^1 .* not arrived/), expect.stringMatching(/^1 .* run again/)],
    })
  })

  test('a repeated reply that names no cause is known by its payload, also once the restore is accepted', async () => {
    const t = await createBooks()
    await t.rows(`insert into tandem.subscriptions values ('s', '{request}', '{}', true)`)
    await t.received('first', 20, { data: '{"order": 1}' })
    await t.received('forgotten', 20, { data: '{"order": 2}' })
    await t.both('second', 5, { data: '{"order": 1}' })
    await t.both('other type', 5, { type: 'note', data: '{"order": 2}' })
    expect(await t.findings()).toEqual(['doubled_effect first', 'unknown_message forgotten'])
    await t.rows(`insert into tandem.stream_findings values (1, 'restored', 's')`)
    await createAdmin({ name: 'f', pool: t.pool }).acceptLoss(null, by)
    expect(await t.findings()).toEqual(['doubled_effect first'])
  })

  test('accepting a restore settles what was forgotten, and never what was doubled', async () => {
    const t = await createBooks()
    await t.received('forgotten', 20)
    await t.received("it's", 20, { cause: 'a' })
    await t.both('repeat', 5, { cause: 'a' })
    await t.rows(`insert into tandem.stream_findings values (1, 'restored', 's')`)
    await createAdmin({ name: 'f', pool: t.pool }).acceptLoss(null, by)
    expect(await t.check()).toMatchObject({
      findings: [
        {
          kind: 'doubled_effect',
          repeatedBy: 'repeat',
          cure: expect.stringContaining(`tandem trace 'it'\\''s'`),
        },
      ],
      notChecked: [expect.stringMatching(/^1 .* accepted/)],
    })
  })

  test('a database with the same source is asked if it is given, and not blamed if it is not', async () => {
    const [t, twin] = await Promise.all([createBooks(), createBooks()])
    await twin.sent('theirs', 20)
    await t.received('theirs', 20)
    const [{ id }] = await twin.rows('select id from tandem.stream')
    const state = { reached: [{ epoch: 1, n: 1, message: { n: 1, id: 'theirs' } }], gap: null }
    await t.rows(`insert into tandem.cursors values ('s', $1, $2)`, id, state)

    expect(await reconcile({ t, twin })).toMatchObject({ consistent: true, notChecked: [] })
    expect(await t.check()).toMatchObject({
      consistent: true,
      notChecked: [expect.stringMatching(/not given/)],
    })
    await t.rows(`update tandem.inbox_messages set source = 'elsewhere'`)
    expect((await t.check()).notChecked).toEqual([
      "messages from elsewhere in f: their sender's database was not given",
    ])
  })
})

describe('a repair', () => {
  const amqpUrl = () => inject('amqpUrl')

  /** Two subscribers that have everything. No cursor shows the loss of an inbox row. */
  async function createLosses(keys, handle = recordEffect, options = {}) {
    const f = await createFixture()
    const subscriptions = ['main', 'other'].map((name) => ({ name, types: ['ping'] }))
    await f.relay({ subscriptions, unsubscribedTypes: ['pong'] }, options)
    const tandem = f.tandem(options)
    tandem.subscription('main').on(Ping, { handle })
    await tandem.start()
    const ids = []
    for (const [n, key] of keys.entries())
      ids.push((await tandem.transaction((_, { enqueue }) => enqueue(Ping, { key, n }))).id)
    await until(async () => (await f.count(`tandem.inbox where status = 'done'`)) === keys.length)
    await until(async () => (await f.count(`tandem.outbox where status = 'pending'`)) === 0)
    if (options.amqpReceipts !== false)
      await until(() => f.count('tandem.subscribers where acknowledged > 0'))
    return {
      ...f,
      ids,
      async lose(...numbers) {
        await f.rows(
          'delete from tandem.inbox where message_id = any ($1)',
          numbers.map((n) => ids[n]),
        )
        await f.rows('delete from effects where n = any ($1)', numbers)
      },
      async repair() {
        const { findings } = await reconcile(
          { f },
          { amqpUrl: amqpUrl(), repair: by, markerTimeoutMs: 20_000 },
        )
        return findings.filter(({ kind }) => kind === 'lost_message').map(({ cure }) => cure)
      },
    }
  }

  test('sends a key its tail in order, to that queue alone, and nothing that has been overtaken', async () => {
    const t = await createLosses(['a', 'a', 'a', 'b', 'b', 'b'])
    const other = `${t.exchange}.other`
    const channel = await t.channel()
    // Its database is not given, and the sender is a receiver too, so it must not count as one that gets replies.
    await createAdmin({ name: 'f', pool: t.pool }).unbind('other', 'ping', dropping)
    await t.lose(1, 2, 3, 5)

    expect(await t.repair()).toEqual([
      'It has been republished.',
      'It has been republished.',
      expect.stringMatching(/a later message with its key has arrived/),
      expect.stringMatching(/an earlier message with its key is still lost/),
    ])
    await until(async () => (await t.effects('a')).length === 3)
    expect([await t.effects('a'), await t.effects('b')]).toEqual([[0, 1, 2], [4]])
    await until(() => t.count(`tandem.subscribers where name = 'main' and resent >= 2`))
    expect((await channel.checkQueue(other)).messageCount).toBe(6)
    expect(await t.count(`tandem.actions where action = 'outbox.republish' and actor = 'on-call'`)).toBe(2)
  })

  test('without receipts, publishes again what no other subscriber takes', async () => {
    const t = await createLosses(['a'], recordEffect, { amqpReceipts: false })
    await createAdmin({ name: 'f', pool: t.pool }).retire('other', dropping)
    await t.lose(0)
    expect(await t.repair()).toEqual(['It has been republished.'])
    await until(async () => (await t.effects('a')).length === 1)
  })

  test('holds back what a later message is about to overtake', async () => {
    const t = await createLosses(['a'])
    await createAdmin({ name: 'f', pool: t.pool }).retire('other', dropping)
    await t.lose(0)
    await t.rows(`insert into tandem.outbox (message_id, type, key, data, size_bytes, waiting, next_attempt_at)
                  values ('later', 'ping', 'a', '{"n": 1}', 1, true, now() + interval '1 hour')`)
    expect(await t.repair()).toEqual([expect.stringMatching(/is on its way/)])
  })

  test('holds back what has been handled before, or may have been', async () => {
    const t = await createLosses(['a'], ({ data }, { enqueue }) => enqueue(Pong, data))
    await t.lose(0)
    expect(await t.repair()).toEqual([expect.stringMatching(/replies to other cannot be looked for/)])
    await createAdmin({ name: 'f', pool: t.pool }).retire('other', dropping)
    expect(await t.repair()).toEqual([expect.stringMatching(/has replied before/)])
    expect(await t.count('tandem.inbox')).toBe(0)
  })
})
