import { expect } from 'vitest'
import { createAdmin, findProblems } from '../src/admin/index.ts'
import { queueName } from '../src/index.ts'
import { createFixture, Ping, range, recordEffect, until } from './fixture.ts'

/** A sender whose pings, all with the key `a`, count up from 0, and a subscriber that records them. */
export async function createStreamRig() {
  const f = await createFixture()
  const events = []
  const record = (event) => events.push(event)
  const observer = { gap: record, resent: record, badReceipt: record }
  const admin = createAdmin({ name: 'test', pool: f.pool })
  const problems = async (maxAgeMs) => findProblems(await admin.status(), maxAgeMs)
  return {
    ...f,
    events,
    admin,
    problems,
    problem: (kind, maxAgeMs) =>
      until(async () => (await problems(maxAgeMs)).find((one) => one.kind === kind)),
    subscriber: async (name = 'main') =>
      (await admin.status()).stream.subscribers.find((one) => one.name === name),
    acknowledged: (n, name = 'main') =>
      until(() =>
        f.count(`tandem.subscribers where name = '${name}' and acknowledged >= ${n} and gap_since is null`),
      ),
    /** Resolves once it has begun an epoch, so that a new outbox's numbers count from 1. */
    async relay(topology, options) {
      const epochs = await f.count('tandem.stream_epochs')
      const relay = await f.relay(topology, { observer, ...options })
      await until(async () => (await f.count('tandem.stream_epochs')) > epochs)
      return relay
    },
    async consume({ name = 'main', handle = recordEffect, startAt, events = [Ping], ...options } = {}) {
      const tandem = f.tandem(options)
      const subscription = tandem.subscription(name, { startAt })
      for (const event of events) subscription.on(event, { handle })
      await tandem.start()
      return tandem
    },
    /** Resolves when the broker has confirmed them. */
    async publish(from, to, type = 'ping') {
      await f.rows(
        `select count(tandem.enqueue($3, 'a', jsonb_build_object('key', 'a', 'n', n)))
         from generate_series($1::integer, $2 - 1) n`,
        from,
        to,
        type,
      )
      await until(async () => (await f.count(`tandem.outbox where status = 'pending'`)) === 0)
    },
    purge: async (name = 'main') => (await f.channel()).purgeQueue(queueName(f.exchange, name)),
    backUp: () => backUp(f),
    /** Makes all that has been published older than the outbox keeps it. */
    age: () =>
      f.rows(`update tandem.outbox set published_at = published_at - interval '8 days';
              update tandem.stream_log set logged_at = logged_at - interval '8 days'`),
    /** Retention passes when a relay starts. It has, once this row has gone. */
    async restartAndExpire(relay, topology) {
      await relay.stop()
      await this.age()
      await f.rows(`insert into tandem.key_locks values ('witness', now() - interval '1 day')`)
      const next = await this.relay(topology)
      await until(async () => (await f.count(`tandem.key_locks where key = 'witness'`)) === 0)
      return next
    },
    /** Waits for this many effects, which must be in order and once each. */
    async applied(count) {
      await until(async () => (await f.count('effects')) >= count)
      expect(await f.effects('a')).toEqual(range(count))
    },
  }
}

/** A sender, and a subscriber with a database of its own. */
export async function apart() {
  const [sender, receiver] = await Promise.all([createStreamRig(), createStreamRig()])
  const consume = (options) => receiver.consume({ exchange: sender.exchange, ...options })
  return { sender, receiver, consume }
}

/** Copies every table. The function returned puts them all back, in one transaction. */
export async function backUp(f) {
  const tables = await f.rows(
    `select schemaname || '.' || tablename as name, tablename as copy from pg_tables
     where schemaname in ('tandem', 'public') order by (schemaname || '.' || tablename)::regclass::oid`,
  )
  const each = (statement) => tables.map(statement).join(';')
  await f.rows(
    `create schema backup; ${each(({ name, copy }) => `create table backup.${copy} as table ${name}`)}`,
  )
  const restore = async () => {
    await f.rows(`truncate ${tables.map(({ name }) => name)};
      ${each(({ name, copy }) => `insert into ${name} overriding system value table backup.${copy}`)}`)
    return true
  }
  // Locking every table under a running process can deadlock, and the restore may be the one that is ended.
  return () => until(restore)
}
