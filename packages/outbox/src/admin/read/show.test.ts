import { expect, test } from 'vitest'
import { z } from 'zod'
import { tablesWith } from '../../../../../test/support/search-tables.ts'
import { createFixture, until } from '../../../test/fixture.ts'
import { createSagaRig, event, step } from '../../../test/saga-rig.ts'
import { defineEvent, fixed, Rejection } from '../../index.ts'
import { createTestKit } from '../../testing/index.ts'
import { createAdmin, history, trace } from '../index.ts'

const by = { actor: 'on-call', note: 'ticket 9' }
const EMAIL = 'ann@example.com'
const NUMBER = '4111111111111111'
const LEAK = /ann@example|4111111111111111/i
const schema = z.object({
  email: z
    .string()
    .refine((email) => email.includes('@'), { error: ({ input }) => `${input} is no address` }),
  cards: z.array(z.object({ number: z.string(), label: z.string() })),
  n: z.int(),
})
const Paid = defineEvent('paid', schema, { sensitive: ['email', 'cards.number'] })
const payment = { email: EMAIL, cards: [{ number: NUMBER, label: 'visa' }], n: 1 }
const shown = { email: '[hidden]', cards: [{ number: '[hidden 1]', label: 'visa' }], n: 1 }

async function createRig(handler?, event = Paid) {
  const f = await createFixture()
  const database = { name: 'app', pool: f.pool }
  const tandem = f.tandem()
  if (handler) tandem.subscription('main').on(event, { retry: fixed({ retries: 0, delayMs: 0 }), ...handler })
  const admin = createAdmin(database)
  const payloadOf = async (table, id) => JSON.parse((await admin.show(table, id))[0].payload)
  return { ...f, database, tandem, anotherTandem: f.tandem, admin, payloadOf, kit: createTestKit(tandem) }
}

test("a sender's sensitive fields are hidden in both databases, and a handler gets them", async () => {
  const seen = []
  function handle({ data, headers }) {
    seen.push({ data, headers })
    throw new Rejection(`${data.email.toUpperCase()} is banned`, `Declined ${JSON.stringify(data)}`)
  }
  // The receiver's copy of the event names none.
  const [sender, receiver] = await Promise.all([
    createRig(),
    createRig({ handle, compensate() {} }, defineEvent('paid', schema)),
  ])
  await sender.tandem.transaction(async (_tx, { enqueue }) => {
    await enqueue(Paid, payment, { id: 'm', headers: { user: EMAIL } })
    await enqueue(Paid, payment, { id: 'later', deliverAt: new Date(2100, 0) })
  })
  await sender.rows(
    `select tandem.enqueue('other', null, $1, 'sql', headers => '{"tandemsensitive": "email,cards.number"}')`,
    payment,
  )
  await sender.kit.relayNow(receiver.kit)

  expect(seen).toEqual([{ data: payment, headers: { user: EMAIL } }])
  for (const [t, table, id] of [
    [sender, 'outbox', 'm'],
    [sender, 'outbox', 'sql'],
    [sender, 'held', 'later'],
    [receiver, 'inbox', 'm'],
  ])
    expect(await t.payloadOf(table, id)).toEqual(shown)
  const [row] = await receiver.admin.show('inbox', 'm')
  expect(row).toMatchObject({ hidden: Paid.sensitive, compensationReason: '[hidden] is banned' })
  expect(row.headers).toEqual({ user: '[hidden]' })
  expect(row.lastError).toContain('"label":"visa"')
  const told = [row, receiver.logs, await trace([sender.database, receiver.database], 'm')]
  expect(JSON.stringify(told)).not.toMatch(LEAK)
  for (const value of [EMAIL, NUMBER])
    expect(await tablesWith(receiver.pool, value)).toEqual(['inbox_messages'])
})

test("a receiver's own definition hides them too, in every kind of error", async () => {
  const t = await createRig({
    handleBatch([message], { fail }) {
      const { n, email } = message.data
      if (n === 1) throw new TypeError('Wrapped', { cause: new Error(`No ${email}`) })
      if (n === 2) throw `Text with ${email}`
      fail(message, new Rejection('no', `Failed ${email}`))
    },
  })
  const errors = []
  for (const n of [2, 3, 1]) errors.push((await t.kit.deliver('main', Paid, { ...payment, n })).lastError)
  expect(errors).toEqual(['Text with [hidden]', 'Failed [hidden]', 'Wrapped: No [hidden]'])

  const invalid = await t.kit.deliver('main', Paid, { ...payment, email: NUMBER })
  const unreadable = await t.kit.deliverRaw('main', `{"email": "${EMAIL}"`)
  for (const { id } of [invalid, unreadable])
    expect((await t.admin.show('inbox', id))[0].raw).toBe('[hidden]')
  await t.admin.act('inbox', 'replay', { ids: [invalid.id] }, by)
  const again = await t.kit.retryNow('main', invalid.id)
  for (const { lastError } of [invalid, again]) expect(lastError).toBe('data.email: [hidden] is no address')
  await expect(
    t.tandem.transaction(() => t.tandem.enqueue(Paid, { ...payment, email: NUMBER })),
  ).rejects.toThrow('[hidden] is no')

  t.tandem.checkBack(Paid, { check: ({ data }) => Promise.reject(new Error(`Who is ${data.email}?`)) })
  await t.tandem.transaction((_tx, { prepare }) => prepare(Paid, payment, { id: 'prepared' }))
  await t.kit.checkNow()
  expect((await t.admin.show('held', 'prepared'))[0].lastError).toBe('Who is [hidden]?')
  expect(JSON.stringify([t.logs, await t.admin.status(), await t.admin.parked()])).not.toMatch(LEAK)
  expect(await tablesWith(t.pool, EMAIL)).toEqual(['held', 'inbox_messages'])
})

test('revealing is recorded, and is no change to the message', async () => {
  const t = await createRig({ handle: () => Promise.reject(new Rejection('no')) })
  await t.kit.deliver('main', Paid, payment, { id: 'm' })
  const { preview } = await t.admin.act('inbox', 'discard', { ids: ['m'] }, { ...by, dryRun: true })
  await expect(t.admin.reveal('inbox', 'm', {})).rejects.toThrow('actor')
  expect(await t.admin.reveal('inbox', 'nobody', by)).toEqual([])

  const [revealed] = await t.admin.reveal('inbox', 'm', by)
  expect([JSON.parse(revealed.payload), revealed.hidden]).toEqual([payment, []])
  expect((await history([t.database])).items).toMatchObject([
    { ...by, action: 'inbox.reveal', messageId: 'm', parkedAt: null },
  ])
  expect((await t.admin.act('inbox', 'discard', { ids: ['m'] }, { actor: 'lead', preview })).changed).toBe(1)
  await t.admin.reveal('inbox', 'm', by)
  expect((await trace([t.database], 'm')).endings).toMatchObject([{ why: 'lead asked for it' }])
})

test('an edit keeps what it was not shown, also in a list that it reorders, and its record shows no value', async () => {
  const seen = []
  const t = await createRig({ handle: ({ data }) => void seen.push(data) })
  const cards = [...payment.cards, { number: '5500', label: 'old' }, { number: '3400', label: 'amex' }]
  await t.kit.deliver('main', Paid, { email: 'ann', cards, n: 'one' }, { id: 'm' })
  const edit = async (change) => {
    const payload = await t.payloadOf('inbox', 'm')
    const { changes } = await t.admin.edit(
      { messageId: 'm' },
      JSON.stringify({ ...payload, ...change(payload) }),
      by,
    )
    await t.kit.retryNow('main', 'm')
    return changes
  }

  await expect(edit(() => ({}))).rejects.toThrow('unchanged')
  await expect(edit(({ email }) => ({ copy: email }))).rejects.toThrow('where nothing is hidden')
  await expect(edit(() => ({ cards: [{ number: '[hidden 9]' }] }))).rejects.toThrow('where nothing is hidden')
  expect(await edit(() => ({ email: EMAIL }))).toEqual([
    { path: 'data.email', before: '"[hidden]"', after: '"[hidden, changed]"' },
  ])
  await edit(({ cards: [visa, , amex] }) => ({ n: 1, cards: [amex, visa] }))
  expect(seen).toEqual([{ email: EMAIL, cards: [cards[2], cards[0]], n: 1 }])
  expect(JSON.stringify([await t.admin.show('inbox', 'm'), await history([t.database])])).not.toMatch(LEAK)
})

test('naming a field hides it in the messages that were stored before, and in those from SQL', async () => {
  const t = await createRig(
    { handle: () => Promise.reject(new Rejection('no')) },
    defineEvent('paid', schema),
  )
  await (await t.relay()).stop() // So that the fixture deletes the queue.
  await t.kit.deliver('main', defineEvent('paid', schema), payment, { id: 'old' })
  await t.rows(`select tandem.enqueue('paid', null, $1, 'sql')`, payment)
  expect(await t.payloadOf('inbox', 'old')).toEqual(payment)

  const next = t.anotherTandem()
  const seen = []
  next.subscription('main').on(Paid, ({ data }) => void seen.push(data))
  await next.start()
  await until(() => t.count('tandem.events_handled'))
  expect([await t.payloadOf('inbox', 'old'), await t.payloadOf('outbox', 'sql')]).toEqual([shown, shown])
  await t.admin.edit({ messageId: 'old' }, JSON.stringify({ ...shown, n: 2 }), by)
  await until(() => seen.length > 0)
  expect(seen).toEqual([{ ...payment, n: 2 }])
})

test('a subject that is made of a sensitive field is hidden too', async () => {
  const t = await createRig()
  await t.rows(
    `select tandem.enqueue('paid', null, $1, id, subject => subject, headers => '{"tandemsensitive": "n, email"}')
     from (values ('a', 'user ${EMAIL}'), ('b', 'invoice')) m (id, subject)`,
    payment,
  )
  const subjects = async (reading) => (await reading).map(({ subject }) => subject)
  expect(await subjects(t.admin.show('outbox', 'a'))).toEqual(['user [hidden]'])
  expect(await subjects(t.admin.show('outbox', 'b'))).toEqual(['invoice'])
  expect(JSON.stringify(await t.admin.list('outbox'))).not.toMatch(LEAK)
  expect(await subjects(t.admin.reveal('outbox', 'a', by))).toEqual([`user ${EMAIL}`])
})

test("a saga's error hides what it has kept of its start and of earlier replies", async () => {
  function send({ email }, { replies }) {
    throw new Error(`${email} cannot pay with ${replies.a.number}`)
  }
  const t = await createSagaRig([step('a'), step('b'), step('c', { send })])
  // Only their senders say that these are sensitive.
  const deliver = (type, data, more) =>
    t.kit.deliverRaw(
      'flow',
      JSON.stringify({ specversion: '1.0', id: type, source: 's', type, data, ...more }),
    )
  await deliver('began', { id: '1', email: EMAIL }, { tandemsensitive: 'email' })
  const [{ message_id: causationid }] = await t.f.rows('select message_id from tandem.outbox')
  await deliver('a.done', { id: '1', number: NUMBER }, { tandemsensitive: 'number', causationid })
  const { lastError } = await t.kit.deliver(
    'flow',
    event('b.done'),
    { id: '1' },
    { inReplyTo: event('b.do') },
  )
  expect(lastError).toBe('[hidden] cannot pay with [hidden]')
  expect(JSON.stringify([t.f.logs, await t.saga(), await t.admin.parked()])).not.toMatch(LEAK)
})

test('waitFor gives the fields, and hides them when it cannot read the answer', async () => {
  const Loose = defineEvent('paid', z.looseObject({}), {
    sensitive: ['email'],
    correlationId: ({ n }) => `${n}`,
  })
  const t = await createRig({ handle() {} }, Loose)
  await t.kit.deliver('main', Loose, payment)
  await t.kit.deliver('main', Loose, { ...payment, email: NUMBER, n: 2 })
  const Strict = defineEvent('paid', schema)
  expect((await t.tandem.waitFor(Strict, { correlationId: '1' })).data).toEqual(payment)
  await expect(t.tandem.waitFor(Strict, { correlationId: '2' })).rejects.toThrow('[hidden] is no address')
})
