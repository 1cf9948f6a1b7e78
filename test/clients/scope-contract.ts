import { defineEvent, isDatabaseFault, Rejection, TandemError } from '@tandem/outbox'
import { addSaga } from '@tandem/outbox/saga'
import { createTestKit } from '@tandem/outbox/testing'
import { expect, test } from 'vitest'
import { POOL_SIZE } from './clients.ts'
import { caught, Note, swallow } from './rig.ts'

const REFUSED = { code: 'write_outside_transaction' }
const COUNT = 'select count(*)::text as n from effects'

const no = () => Promise.reject(new Error('no'))

/** What every client must do for code that was given a client at start-up, and knows of no `tx`. */
export function scopeContract(rig) {
  const save = (text) => rig.write(rig.tandem.db, text)
  const count = async (client) => Number((await rig.run(client, COUNT))[0].n)
  const nested = (work) =>
    rig.hasNoNesting ? rig.tandem.transaction(work) : rig.transactionOf(rig.tandem.db, work)

  test('tandem.db and tandem.enqueue join the transaction in scope, and only that one', async () => {
    const { tandem } = rig
    await save('alone')
    const run = (n) =>
      tandem.transaction(async () => {
        await save(`${n}`)
        await tandem.enqueue(Note, `${n}`)
        if (n % 2 === 1) await no()
      })
    await Promise.allSettled([0, 1, 2, 3, 4, 5].map(run))
    expect((await rig.effects()).sort()).toEqual(['0', '2', '4', 'alone'])
    expect((await rig.sent()).sort()).toEqual(['0', '2', '4'])
    expect(() => tandem.enqueue(Note, 'a')).toThrow(expect.objectContaining({ code: 'not_in_transaction' }))
  })

  test('in no scope, a transaction of tandem.db is one of its own', async () => {
    const work = (text, then) => async (tx) => {
      await rig.write(tx, text)
      await rig.tandem.enqueue(tx, Note, text)
      await then?.()
    }
    await rig.transactionOf(rig.tandem.db, work('kept'))
    await expect(rig.transactionOf(rig.tandem.db, work('undone', no))).rejects.toThrow('no')
    expect([await rig.effects(), await rig.sent()]).toEqual([['kept'], ['kept']])
  })

  test('a retry and a compensation through tandem.db leave one effect each', async () => {
    const handle = async (_tx, { attempt }) => {
      await save(`attempt ${attempt}`)
      await rig.tandem.enqueue(Note, `reply ${attempt}`)
      if (attempt === 1) await no()
    }
    const { id } = await rig.handle(handle)
    expect(await rig.column('select causation_id from tandem.outbox')).toEqual([id])
    const reject = () => save('undone').then(() => Promise.reject(new Rejection('closed')))
    await rig.handle(reject, { compensate: () => save('compensated') })
    expect([await rig.effects(), await rig.sent()]).toEqual([['attempt 2', 'compensated'], ['reply 2']])
  })

  test("a saga's step and a decision's hook join, with their own enqueue", async () => {
    const [Ask, Answer] = ['ask', 'answer'].map((type) => defineEvent(type, { type: 'string' }))
    const { tandem } = rig
    addSaga(tandem, 'joined', {
      startedBy: Note,
      id: (text) => text,
      steps: [{ name: 'a', send: () => save('step').then(() => tandem.enqueue(Ask, 'a')), done: Answer }],
      completed: () => save('completed'),
    })
    const onDecision = () => save('decided').then(() => tandem.enqueue(Ask, 'hook'))
    tandem.checkBack(Note, { check: () => 'commit', onDecision })
    const kit = createTestKit(tandem)
    await kit.deliver('joined', Note, 'order')
    await kit.deliver('joined', Answer, 'yes', { inReplyTo: Ask })
    const { id } = await tandem.transaction((_tx, { prepare }) => prepare(Note, 'held'))
    await kit.checkNow()
    expect(await rig.effects()).toEqual(['step', 'completed', 'decided'])
    expect(await rig.column(`select causation_id from tandem.outbox where data = '"hook"'`)).toEqual([id])
  })

  test('a nested transaction is a savepoint, and those that begin together take turns', async () => {
    const { tandem } = rig
    const inner = (text, then) =>
      nested(async (tx) => {
        await rig.write(tx, `${text} by tx`)
        await nested(() => save(text))
        await tandem.enqueue(tx, Note, text)
        await then?.()
      })
    await tandem.transaction(async () => {
      await Promise.allSettled([inner('a'), inner('undone', no), inner('b')])
      await swallow(tandem.transaction(() => save('undone').then(() => rig.run(tandem.db, 'select 1 / 0'))))
      await save('after')
    })
    await swallow(tandem.transaction(() => inner('undone with all').then(no)))
    expect([await rig.effects(), await rig.sent()]).toEqual([
      ['a by tx', 'a', 'b by tx', 'b', 'after'],
      ['a', 'b'],
    ])
  })

  test('a savepoint that would undo a statement from beside it fails the whole transaction', async () => {
    const { promise: begun, resolve: begin } = withResolvers()
    const error = await caught(
      rig.tandem.transaction(async () => {
        const beside = begun.then(() => save('beside'))
        await swallow(nested(() => Promise.all([begin(), beside]).then(no)))
        await save('after')
      }),
    )
    expect([error.code, await rig.effects()]).toEqual(['transaction_managed', []])
  })

  test('what is left of a failed nested transaction cannot commit through its tx', async () => {
    const { promise: undone, resolve: undo } = withResolvers()
    let late
    const half = (tx) => (late = undone.then(() => rig.write(tx, 'half')))
    await swallow(
      rig.tandem.transaction(async () => {
        await swallow(nested((tx) => Promise.all([half(tx), no()])))
        undo()
        await swallow(late)
      }),
    )
    expect(await rig.effects()).toEqual([])
  })

  test.each([
    ['a statement', () => rig.write(rig.outside, 'escaped')],
    ['a transaction', () => rig.ownTransaction((tx) => rig.write(tx, 'escaped'))],
    [
      "a statement on Tandem's pool",
      () => rig.db.pool.query(`insert into effects values (default, 'escaped')`),
    ],
  ])('a write that escapes is refused: %s', async (_how, write) => {
    const error = await caught(rig.tandem.transaction(() => save('undone').then(write)))
    expect(error).toBeInstanceOf(TandemError)
    expect(error).toMatchObject({ ...REFUSED, message: expect.stringContaining('tandem.outside') })
    expect(isDatabaseFault(error)).toBe(false)
    const { status, lastError } = await rig.handle(write, { compensate: undefined })
    expect([status === 'done', lastError]).toEqual([false, expect.stringContaining('tandem.outside')])
    await write()
    expect(await rig.effects()).toEqual(['escaped'])
  })

  test('reads and tandem.outside go through, even when open transactions hold the whole pool', async () => {
    const { tandem } = rig
    const run = () =>
      tandem.transaction(async () => {
        await save('undone')
        const before = await count(rig.outside)
        await rig.ownTransaction(count)
        await tandem.outside(() => rig.run(tandem.db, `insert into effects (text) values ('audit')`))
        await expect(tandem.outside(() => tandem.enqueue(Note, 'a'))).rejects.toThrow('open transaction')
        throw before
      })
    const seen = await Promise.all(Array.from({ length: 2 * POOL_SIZE }, () => caught(run())))
    expect(seen.filter((before) => typeof before !== 'number')).toEqual([])
    expect(await rig.effects()).toEqual(Array(2 * POOL_SIZE).fill('audit'))
  })

  test('work that outlives its transaction is free after a commit, and may only read after a failure', async () => {
    const { promise: ended, resolve: end } = withResolvers()
    const late = {}
    const leave = (name) => {
      late[name] = ended.then(() =>
        Promise.allSettled([
          save(name),
          rig.write(rig.outside, name),
          rig.tandem.transaction(() => save(name)),
          count(rig.tandem.db),
        ]),
      )
    }
    await rig.tandem.transaction(async () => leave('committed'))
    await swallow(rig.tandem.transaction(async () => no(leave('failed'))))
    end()
    const outcomes = async (name) => (await late[name]).map(({ status }) => status === 'fulfilled')
    expect(await outcomes('committed')).toEqual([true, true, true, true])
    expect(await outcomes('failed')).toEqual([false, false, false, true])
    expect(await rig.effects()).toEqual(Array(3).fill('committed'))
  })
}

function withResolvers() {
  let resolve
  const promise = new Promise((given) => {
    resolve = given
  })
  return { promise, resolve }
}
