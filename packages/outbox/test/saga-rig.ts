import Type from 'typebox'
import { createAdmin, steerSaga } from '../src/admin/index.ts'
import { defineEvent, fixed } from '../src/index.ts'
import { addSaga } from '../src/saga/index.ts'
import { createTestKit } from '../src/testing/index.ts'
import { createFixture } from './fixture.ts'

const Job = Type.Object({ id: Type.String() })
export const Began = defineEvent('began', Job)

/** A step `a` sends `a.do` and `a.undo`, and hears `a.done`, `a.failed` and `a.undone`. */
export const event = (type) => defineEvent(type, Job)

export const step = (name, more = {}) => ({
  name,
  send: (job, { enqueue }) => enqueue(event(`${name}.do`), job),
  done: event(`${name}.done`),
  failed: event(`${name}.failed`),
  undo: (job, { enqueue }) => enqueue(event(`${name}.undo`), job),
  ...more,
})

export const confirmed = (name, more = {}) => step(name, { undone: event(`${name}.undone`), ...more })

/** The saga `flow` on a database of its own, driven by the test kit. Its one run has the id `1`. */
export async function createSagaRig(steps, more = {}, options = {}) {
  const f = await createFixture()
  await f.rows('create table endings (text text)')
  const end = (tx, text) => tx.query('insert into endings values ($1)', [text])
  const database = { name: 'main', pool: f.pool }
  const t = {
    f,
    database,
    admin: createAdmin(database),
    kit: undefined,
    release(steps, more = {}) {
      const tandem = f.tandem(options)
      const definition = {
        startedBy: Began,
        id: (job) => job.id,
        steps,
        completed: (_job, { tx, replies }) => end(tx, `completed ${Object.keys(replies)}`),
        undone: (_job, { tx, step, reason }) => end(tx, `undone ${step} ${reason}`),
        ...more,
      }
      addSaga(tandem, 'flow', definition, { retry: fixed({ retries: 0, delayMs: 0 }), fuse: false })
      t.kit = createTestKit(tandem)
    },
    start: (id = '1') => t.kit.deliver('flow', Began, { id }),
    reply(type, to = type.replace(/\.(done|failed)$/, '.do').replace(/\.undone$/, '.undo')) {
      return t.kit.deliver('flow', event(type), { id: '1' }, { inReplyTo: event(to) })
    },
    saga: () => t.kit.saga('flow', '1'),
    sent: async () =>
      (await f.rows(`select type from tandem.outbox where type not like 'tandem.%' order by position`)).map(
        ({ type }) => type,
      ),
    endings: async () => (await f.rows('select text from endings')).map(({ text }) => text),
    ask: (action, seen) =>
      steerSaga([database], { database: 'main', name: 'flow', id: '1', seen }, action, { actor: 'on-call' }),
    async steer(action) {
      const result = await t.ask(action)
      await t.kit.relayNow()
      return result
    },
  }
  t.release(steps, more)
  return t
}
