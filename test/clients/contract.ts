import { defineEvent, isDatabaseFault, Rejection, sqlState } from '@tandem/outbox'
import { addSaga } from '@tandem/outbox/saga'
import { createTestKit } from '@tandem/outbox/testing'
import { expect, test } from 'vitest'
import { slowTheClock } from '../support/slow-clock.ts'
import { until } from '../support/until.ts'
import { POOL_SIZE } from './clients.ts'
import { caught, Note, SILENT, swallow, Undone } from './rig.ts'
import { scopeContract } from './scope-contract.ts'

/** What every client must do. */
export function contract(rig) {
  scopeContract(rig)

  const sleepers = () =>
    rig.column(
      `select pid from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'`,
    )

  test('a change and its messages commit together or not at all', async () => {
    const write = (text, then) =>
      rig.tandem.transaction(async (tx, { enqueue }) => {
        await rig.write(tx, text)
        await enqueue(Note, text)
        void rig.tandem.enqueue(tx, Note, `${text}/2`)
        return then()
      })
    expect(await write('kept', () => 7)).toBe(7)
    await expect(write('undone', () => Promise.reject(new Error('no')))).rejects.toThrow('no')
    expect([await rig.effects(), await rig.sent()]).toEqual([['kept'], ['kept', 'kept/2']])
  })

  test('an id that is used again for another type is refused, with the same error from every client', async () => {
    const send = (event) => (tx) => rig.tandem.enqueue(tx, event, 'text', { id: 'm' })
    await rig.tandem.transaction(send(Note))
    const refusal = {
      code: 'id_conflict',
      message: expect.stringMatching(/^Cannot enqueue undone: the id m /),
    }
    await expect(rig.tandem.transaction(send(Undone))).rejects.toMatchObject(refusal)
    await expect(rig.ownTransaction(send(Undone))).rejects.toMatchObject(refusal)
  })

  test("enqueue joins the caller's own transaction, and refuses a client that is in none", async () => {
    const { tandem } = rig
    for (const outside of [rig.outside, undefined, {}]) {
      expect(() => tandem.enqueue(outside, Note, 'outside')).toThrow('open transaction')
    }
    await rig.ownTransaction((tx) => tandem.enqueue(tx, Note, 'kept'))
    let ended
    const undone = rig.ownTransaction(async (tx) => {
      ended = tx
      await tandem.enqueue(tx, Note, 'undone')
      throw new Error('no')
    })
    await expect(undone).rejects.toThrow('no')
    await expect(async () => tandem.enqueue(ended, Note, 'late')).rejects.toThrow()
    expect(await rig.sent()).toEqual(['kept'])
  })

  test("an enqueue that is not awaited commits with the caller's own transaction, or is logged", async () => {
    const logged = []
    const tandem = rig.createTandem({ logger: { ...SILENT, error: (_fields, text) => logged.push(text) } })
    let enqueued
    await rig.ownTransaction(async (tx) => {
      enqueued = tandem.enqueue(tx, Note, 'kept')
    })
    await swallow(enqueued)
    expect([await rig.sent(), logged]).toEqual(
      rig.overtakes ? [[], ['message not enqueued']] : [['kept'], []],
    )
  })

  test('enqueues made together take their keys in one order', async () => {
    const both = (keys) =>
      rig.ownTransaction((tx) => Promise.all(keys.map((key) => rig.tandem.enqueue(tx, Note, key))))
    // Above READ COMMITTED, of two that race to use a key for the first time, one must retry.
    await both(['a', 'b'])
    for (let round = 0; round < 5; round++) await Promise.all([both(['a', 'b']), both(['b', 'a'])])
    expect(await rig.sent()).toHaveLength(22)
  })

  test.each(['Tandem', 'the caller'])(
    'a savepoint undoes just the messages after it, in a transaction of %s',
    async (who) => {
      const begin = who === 'Tandem' ? rig.tandem.transaction : rig.ownTransaction
      await begin(async (tx) => {
        const enqueue = (text) => rig.tandem.enqueue(tx, Note, text)
        const before = [enqueue('before/1'), enqueue('before/2')]
        await rig.run(tx, 'savepoint s')
        await enqueue('inside')
        if (who === 'Tandem' || !rig.failsForAnyError) {
          await swallow(rig.run(tx, 'select 1 / 0'))
          await expect(enqueue('refused')).rejects.toThrow()
        }
        await rig.run(tx, 'rollback to savepoint s')
        await Promise.all([...before, enqueue('after')])
      })
      expect(await rig.sent()).toEqual(['before/1', 'before/2', 'after'])
    },
  )

  test('an enqueue made together with a statement that fails is undone with it, and poisons nothing', async () => {
    await rig.tandem.transaction(async (tx, { enqueue }) => {
      await rig.run(tx, 'savepoint s')
      await Promise.allSettled([swallow(rig.run(tx, 'select 1 / 0')), enqueue(Note, 'undone')])
      await rig.run(tx, 'rollback to savepoint s')
      await enqueue(Note, 'after')
    })
    expect(await rig.sent()).toEqual(['after'])
  })

  test('a swallowed error fails the transaction', async () => {
    const error = await caught(
      rig.tandem.transaction(async (tx, { enqueue }) => {
        await enqueue(Note, 'lost')
        await swallow(rig.run(tx, 'select 1 / 0'))
      }),
    )
    expect(sqlState(error)).toBe('22012')
    expect(await rig.sent()).toEqual([])
  })

  test("on createPool, a swallowed error fails the caller's own transaction too", async ({ skip }) => {
    skip(!rig.db.pool.settings, 'Another pool is left as it is')
    const error = await caught(rig.ownTransaction((tx) => swallow(rig.run(tx, 'select 1 / 0'))))
    expect(sqlState(error)).toBe('22012')
  })

  test('a COMMIT that fails gives its own error', async () => {
    const work = async (tx, { enqueue }) => {
      await enqueue(Note, 'lost')
      await rig.run(tx, 'insert into once values (1), (1)')
    }
    // The error and the transaction's end come in one packet or in two.
    for (let round = 0; round < 10; round++)
      expect(sqlState(await caught(rig.tandem.transaction(work)))).toBe('23505')
    expect(await rig.sent()).toEqual([])
  })

  test("a handler's effect, its messages and its state commit together", async () => {
    const result = await rig.handle(async (tx, { enqueue, attempt }, { data }) => {
      await rig.write(tx, `${data} attempt ${attempt}`)
      await enqueue(Note, `reply ${attempt}`)
      if (attempt === 1) await swallow(rig.run(tx, 'select 1 / 0'))
    })
    expect(result).toMatchObject({ status: 'done', attempts: 2 })
    expect([await rig.effects(), await rig.sent()]).toEqual([['key/1 attempt 2'], ['reply 2']])
  })

  test('a rejected message is compensated, with nothing of its handler left', async () => {
    const result = await rig.handle(async (tx) => {
      await rig.write(tx, 'undone')
      throw new Rejection('closed')
    })
    expect([result.status, await rig.effects(), await rig.sent()]).toEqual(['compensated', [], ['closed']])
  })

  test('a prepared message is decided, and its hook runs in the same transaction', async () => {
    const onDecision = ({ data }, { tx, decision }) => rig.write(tx, `${decision} ${data}`)
    rig.tandem.checkBack(Note, { check: () => 'commit', onDecision })
    await rig.tandem.transaction((_tx, { prepare }) => prepare(Note, 'held'))
    await createTestKit(rig.tandem).checkNow()
    expect([await rig.effects(), await rig.sent()]).toEqual([['commit held'], ['held']])
  })

  test.each(['commit', 'select 1; /* mine */ commit', 'commit and chain'])(
    'a handler cannot commit with: %s',
    async (stray) => {
      const result = await rig.handle(async (tx) => {
        await rig.write(tx, 'undone')
        await rig.run(tx, stray)
      })
      expect(result).toMatchObject({
        status: 'compensated',
        lastError: expect.stringContaining('use a savepoint'),
      })
      expect(await rig.effects()).toEqual([])
    },
  )

  test.each(['rollback', 'commit'])(
    'what a handler writes after its own %s is never repeated or compensated',
    async (stray) => {
      const result = await rig.handle(async (tx) => {
        await rig.write(tx, 'before')
        await swallow(rig.run(tx, stray))
        await rig.write(tx, 'after')
      })
      expect([result.status, await rig.effects()]).toEqual(['compensated', []])
      expect(result.lastError).toContain('use a savepoint')
    },
  )

  test('a handler whose one string rolls back and then writes is parked', async () => {
    const result = await rig.handle((tx) =>
      rig.run(tx, `rollback; insert into effects (text) values ('after')`),
    )
    expect([result.status, await rig.effects()]).toEqual(['parked', ['after']])
  })

  test('a handler may take a role that has no right to the inbox', async () => {
    const result = await rig.handle((tx) => rig.run(tx, 'set local role pg_monitor'))
    expect(result).toMatchObject({ status: 'done', attempts: 1 })
  })

  test('the work may choose its isolation level, by option or as its first statement', async () => {
    const levelIn = async (tx) =>
      (await rig.run(tx, `select current_setting('transaction_isolation') as level`))[0].level
    expect(await rig.tandem.transaction(levelIn, { isolationLevel: 'repeatable read' })).toBe(
      'repeatable read',
    )
    const chosen = await rig.tandem.transaction(async (tx, { enqueue }) => {
      await rig.run(tx, 'set transaction isolation level repeatable read')
      await enqueue(Note, 'once')
      return levelIn(tx)
    })
    expect([chosen, await rig.sent()]).toEqual(['repeatable read', ['once']])
  })

  test('a handler may choose its isolation level as its first statement', async () => {
    const result = await rig.handle(async (tx) => {
      await rig.run(tx, 'set transaction isolation level repeatable read')
      await rig.write(tx, 'once')
    })
    expect([result.status, result.attempts, await rig.effects()]).toEqual(['done', 1, ['once']])
  })

  test('a timeout ends the statement in flight, and nothing gets out afterwards', async () => {
    let late
    const work = async (tx, { enqueue }) => {
      await rig.write(tx, 'before')
      await swallow(rig.run(tx, 'select pg_sleep(60) is null'))
      const written = await Promise.allSettled([rig.write(tx, 'after')])
      late = [...written, ...(await Promise.allSettled([(async () => enqueue(Note, 'after'))()]))]
    }
    const error = await caught(rig.tandem.transaction(work, { timeoutMs: 300 }))
    expect(error.code).toBe('transaction_timeout')
    expect((await until(() => late)).map(({ status }) => status)).toEqual(['rejected', 'rejected'])
    await until(async () => (await sleepers()).length === 0)
    expect([await rig.effects(), await rig.sent()]).toEqual([[], []])
  })

  test.each(['committed', 'failed'])('a transaction that has %s takes no more statements', async (how) => {
    const deliverAt = new Date(Date.now() + 60_000)
    const { id } = await rig.tandem.transaction((_tx, { enqueue }) => enqueue(Note, 'held', { deliverAt }))
    let late
    await swallow(
      rig.tandem.transaction(async (tx, outbox) => {
        late = { tx, ...outbox }
        if (how === 'failed') throw new Error('no')
      }),
    )
    await expect(async () => rig.write(late.tx, 'late')).rejects.toThrow()
    await expect(async () => rig.tandem.enqueue(late.tx, Note, 'late')).rejects.toThrow()
    await expect(async () => late.commit(id)).rejects.toThrow()
    expect([await rig.effects(), await rig.sent()]).toEqual([[], []])
  })

  test('with shared commits a backlog is applied once, and one that fails harms no other', async () => {
    slowTheClock()
    const texts = Array.from({ length: 60 }, (_, n) => `key${n}`)
    const backlog = texts.map((key) => ({
      source: 'test',
      message_id: key,
      type: 'note',
      key,
      data: key,
      size_bytes: 9,
    }))
    const tandem = rig.createTandem()
    tandem.subscription('main', { shareCommits: true, concurrency: 1 }).on(Note, {
      async handle({ data }, { tx, enqueue }) {
        await rig.write(tx, data)
        await enqueue(Note, data)
        if (data === 'key40') throw new Rejection('no')
      },
    })
    await rig.rows(`select tandem.append_inbox('main', true, '${JSON.stringify(backlog)}')`)
    await createTestKit(tandem).deliver('main', Note, 'last')
    const applied = [...texts.filter((text) => text !== 'key40'), 'last'].sort()
    expect([(await rig.effects()).sort(), (await rig.sent()).sort()]).toEqual([applied, applied])
    const commits = await rig.column('select count(distinct xmin::text)::integer from effects')
    const [{ isolation }] = await rig.tandem.transaction((tx) =>
      rig.run(tx, `select current_setting('transaction_isolation') as isolation`),
    )
    expect(commits[0] < applied.length).toBe(isolation === 'read committed')
  })

  test('a saga takes a step, times out, and is undone', async () => {
    const [Ask, Answer] = ['ask', 'answer'].map((type) => defineEvent(type, { type: 'string' }))
    const step = (name) => ({
      name,
      send: (_text, { enqueue }) => enqueue(Ask, name),
      done: Answer,
      timeoutMs: 600_000,
      undo: (_text, { enqueue }) => enqueue(Undone, name),
    })
    const tandem = rig.createTandem()
    addSaga(tandem, 'saga', {
      startedBy: Note,
      id: (text) => text,
      steps: [step('a'), step('b')],
      undone: (text, { tx, replies, reason }) => rig.write(tx, `${text} ${replies.a} ${reason}`),
    })
    const kit = createTestKit(tandem)
    await kit.deliver('saga', Note, 'order')
    await kit.deliver('saga', Answer, 'stray')
    await kit.deliver('saga', Answer, 'yes', { inReplyTo: Ask })
    await kit.skipAhead(600_000)
    expect([await kit.enqueued(Undone), await rig.effects()]).toEqual([['b', 'a'], ['order yes timeout']])
  })

  test('a lost connection is an outage, which spends no attempt and leaks no connection', async () => {
    let runs = 0
    const result = await rig.handle(async (tx) => {
      await rig.write(tx, 'once')
      if (++runs > POOL_SIZE + 1) return
      await swallow(rig.run(tx, 'select pg_terminate_backend(pg_backend_pid())'))
      if (runs % 2 === 0) throw new Error('Something else')
    })
    expect([result.status, result.attempts, await rig.effects()]).toEqual(['done', 1, ['once']])

    const lose = (tx) => swallow(rig.run(tx, 'select pg_terminate_backend(pg_backend_pid())'))
    expect(await caught(rig.tandem.transaction(lose))).toSatisfy(isDatabaseFault)
  })
}
