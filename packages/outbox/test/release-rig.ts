import { fixed } from '../src/index.ts'
import { createFixture, Ping, Pong, recordEffect, until } from './fixture.ts'

/** One sender with its relay, and replicas of the subscription `main` that a test starts and stops. */
export async function createReleaseRig(types = ['ping']) {
  const f = await createFixture({ max: 20 })
  const sender = f.tandem()
  await f.relay({ subscriptions: [{ name: 'main', types }], unsubscribedTypes: ['pong'] })

  async function replica(define, options = {}) {
    const tandem = f.tandem()
    define(tandem.subscription('main', { concurrency: 4, ...options }))
    await tandem.start()
    await until(() => tandem.health().broker)
    return tandem
  }

  return {
    ...f,
    sender,
    replica,
    /** A release whose handler first runs `fault`, and whose compensation sends a Pong. */
    release: (fault, { retries = 2, delayMs = 50, ...options } = {}) =>
      replica(
        (subscription) =>
          subscription.on(Ping, {
            retry: fixed({ retries, delayMs }),
            async handle(message, context) {
              await fault(message.data, context)
              await recordEffect(message, context)
            },
            compensate: ({ data }, { enqueue }) => enqueue(Pong, data),
          }),
        options,
      ),
    send: (payloads, event = Ping) =>
      sender.transaction((_tx, { enqueue }) => Promise.all(payloads.map((data) => enqueue(event, data)))),
    /** Waits until exactly this many inbox rows meet the condition. */
    reach: (count, condition) =>
      until(async () => (await f.count(`tandem.inbox where ${condition}`)) === count),
    blown: () => f.rows('select cause, probes from tandem.fuses where blown_at is not null order by cause'),
  }
}
