// A program that uses the library alone. Its faulty release leaves a message in every state for the recording, and
// its mended one finishes them in the upgrade test. It imports no Tandem, so that any release can run it.
import Type from 'typebox'

export function createApp({ library, sagas }, { faulty }) {
  const { defineEvent, fixed, Rejection, Setback } = library
  const Numbered = Type.Object({ key: Type.String(), n: Type.Integer() })
  const events = Object.fromEntries(
    ['Job', 'Buggy', 'Risky', 'Novel', 'Untaken', 'Slow', 'Began', 'Pack', 'Packed', 'Ship', 'Shipped'].map(
      (name) => [name, defineEvent(name.toLowerCase(), Numbered, { key: (data) => data.key })],
    ),
  )
  const { Job, Buggy, Risky, Novel, Untaken, Slow, Began, Pack, Packed, Ship, Shipped } = events
  const note = (tx, { key, n }) => tx.query('insert into effects (key, n) values ($1, $2)', [key, n])
  const retry = fixed({ retries: 5, delayMs: 60_000 })

  /** A handler that the faulty release breaks with whatever `fault` gives. */
  const handler = (fault = (_data) => undefined, reply = undefined) => ({
    retry,
    async handle({ data }, { tx, enqueue }) {
      const thrown = faulty && (await fault(data))
      if (thrown) throw thrown
      await note(tx, data)
      if (reply) await enqueue(reply, { ...data, n: data.n + 1 })
    },
  })

  function faultOfJob({ key, n }) {
    if (key === 'retry') return new Setback('Not yet')
    if (['parked', 'edited', 'discarded'].includes(key) && n < 2) return new Rejection('refused')
  }

  return {
    ...events,
    subscriptions: [
      {
        name: 'main',
        types: ['job', 'buggy', 'risky', 'novel', 'pack', 'ship', ...(faulty ? [] : ['untaken'])],
      },
      { name: 'slow', types: ['slow'] },
      { name: 'flow', types: ['began', 'packed', 'shipped'] },
    ],
    addMain(tandem) {
      tandem.checkBack(Job, { afterMs: 60_000, check: () => 'commit' })
      const main = tandem
        .subscription('main', { fuse: true })
        .on(Job, handler(faultOfJob))
        .on(
          Buggy,
          handler(() => new TypeError('A bug')),
        )
        .on(Risky, {
          ...handler(() => new Rejection('refused')),
          compensate: ({ data }, { tx }) => note(tx, { ...data, n: -data.n }),
        })
        .on(Pack, handler(undefined, Packed))
        .on(
          Ship,
          handler(() => new Setback('No courier'), Shipped),
        )
      if (!faulty) main.on(Novel, handler()).on(Untaken, handler())
      const step = (name, command, done, n) => ({
        name,
        send: ({ key }, { enqueue }) => enqueue(command, { key, n }),
        done,
        timeoutMs: 3_600_000,
      })
      sagas.addSaga(tandem, 'flow', {
        startedBy: Began,
        id: ({ key }) => key,
        steps: [step('pack', Pack, Packed, 1), step('ship', Ship, Shipped, 2)],
        // Its sum needs the reply that was stored before the upgrade.
        completed: ({ key }, { tx, replies }) => note(tx, { key, n: replies.pack.n + replies.ship.n }),
      })
    },
    /** The faulty release never finishes these, so they are recorded as a process that died would leave them. */
    addSlow: (tandem) =>
      tandem.subscription('slow').on(
        Slow,
        handler(() => new Promise(() => {})),
      ),
  }
}
