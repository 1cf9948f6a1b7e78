import { v7 as uuidv7 } from 'uuid'
import { type Rebuild, readReadModels } from '../admin/rebuild/read-models.ts'
import { rebuild } from '../admin/rebuild/rebuild.ts'
import { showSaga } from '../admin/saga/read-sagas.ts'
import { pgSql } from '../database/sql.ts'
import { requireInteger, TandemError } from '../errors.ts'
import { hastenChecks, hastenSchedule } from '../held/transitions.ts'
import { hasten } from '../inbox/operator.ts'
import { registerSubscription } from '../inbox/register-subscription.ts'
import { receive } from '../inbox/store.ts'
import { readDelivery } from '../intake/read-delivery.ts'
import { toCloudEvent } from '../message/cloud-event.ts'
import { type EventType, readData, readPayload } from '../message/define-event.ts'
import { expiryHeader } from '../message/draft.ts'
import { EXPIRES_HEADER, type Headers, withAttributes } from '../message/envelope.ts'
import { headersProblem } from '../message/headers.ts'
import { versionOf } from '../message/versions.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { PARTS, type Parts, type Tandem } from '../tandem.ts'
import { carry, carryAll, causedBy } from './carry.ts'
import type { Delivered, Delivering, TestKit } from './types.ts'

const SOURCE = 'test'
const MAX_RETRY_ROUNDS = 100

function partsOf(owner: object, refusal: string): Parts {
  const parts: Parts | undefined = Object(owner)[PARTS]
  if (parts) return parts
  throw new TandemError('invalid_option', refusal)
}

/** Drives a Tandem that has not been started, through the same inbox and transactions as in production. */
export function createTestKit<Tx>(tandem: Tandem<Tx>): TestKit {
  const parts = partsOf(tandem, 'createTestKit needs the result of createTandem')
  const { own: pool } = parts.sender
  const sql = pgSql(pool)

  const workerOf = (name: string) => {
    const worker = parts.inbox.workers.get(name)
    if (worker) return worker
    throw new TandemError('invalid_option', `There is no subscription ${name}`)
  }

  async function runDue(subscription: string, id: string): Promise<Delivered> {
    await parts.inbox.drain(workerOf(subscription))
    const [found] = await sql<Delivered & { blocker: string | null }>(
      `select message_id as id, status, attempts, last_error as "lastError", (
         select format('%s (%s), which is %s', head.message_id, head.type, head.status) || coalesce(': ' || head.last_error, '')
         from tandem.inbox_lanes l join tandem.inbox head on head.position = l.head
         where i.status = 'pending' and l.name = tandem.lane_name(i.ordered, i.key, i.position)
           and l.subscription = i.subscription and l.head <> i.position and head.failed_at is not null) as blocker
       from tandem.inbox i where message_id = $1 and subscription = $2`,
      id,
      subscription,
    )
    if (found) {
      const { blocker, ...delivered } = found
      if (blocker === null) return delivered
      throw new TandemError(
        'invalid_option',
        `Message ${id} has not run. It waits behind ${blocker}. If an earlier test left that, call reset() between tests`,
      )
    }
    throw new TandemError('invalid_option', `Subscription ${subscription} has no message ${id}`)
  }

  const kit: TestKit = {
    async deliver(
      name: string,
      event: EventType,
      input: unknown,
      options: Delivering & { version?: number } = {},
    ) {
      const names: OptionNames<typeof options> = {
        id: true,
        version: true,
        headers: true,
        expiresAt: true,
        inReplyTo: true,
      }
      requireKnownOptions('deliver', options, names)
      const { id = uuidv7(), version = versionOf(event), headers = {} } = options
      const expiry = expiryHeader(options.expiresAt)
      const problem = headersProblem(headers) ?? expiry.problem
      if (problem) throw new TandemError('invalid_message', `Cannot deliver ${event.type}: ${problem}`)
      requireInteger('version', version, 1)
      // Not drafted as by enqueue, so that a test can deliver what the schema refuses.
      const json = JSON.stringify(input) ?? 'null'
      const parsed =
        event.parse || version !== versionOf(event)
          ? readPayload(event, { version, data: JSON.parse(json) })
          : { data: input }
      const head = {
        message_id: id,
        type: event.type,
        version,
        headers: { ...headers, ...(expiry as { data?: Headers }).data },
        data: json,
        created_at_ms: Date.now(),
      }
      const inherited: Record<string, string> = options.inReplyTo
        ? await causedBy(parts, options.inReplyTo)
        : {}
      const row = withAttributes(head, ({ field }) => {
        const own = field !== 'causationId' && field !== 'traceparent' && parsed.problem === undefined
        return (own ? event[field]?.(parsed.data) : null) ?? inherited[field] ?? null
      })
      return kit.deliverRaw(name, toCloudEvent(row, SOURCE))
    },

    async deliverRaw(name, body, { exchange = SOURCE, routingKey = '', ...properties } = {}) {
      const { subscription } = workerOf(name)
      const delivery = { content: Buffer.from(body), fields: { exchange, routingKey }, properties }
      const arrival = readDelivery(delivery, subscription, 0)
      if (!arrival) return { id: '', status: 'skipped', attempts: 0, lastError: null }
      await registerSubscription(pool, subscription)
      await receive(sql, subscription, [arrival])
      return runDue(name, arrival.message_id)
    },

    async retryNow(subscription, id) {
      for (let round = 1; ; round++) {
        await hasten(sql, subscription)
        const delivered = await runDue(subscription, id)
        const [waits] = await sql(
          'select from tandem.inbox where message_id = $1 and subscription = $2 and fuse_id is not null',
          id,
          subscription,
        )
        if (delivered.status !== 'pending' || waits || round === MAX_RETRY_ROUNDS) return delivered
      }
    },

    async checkNow() {
      await hastenChecks(sql)
      while (await parts.checker.runOnce());
    },

    async enqueued<Data>(event: EventType<Data, unknown>) {
      const { rows } = await pool.query<{ data: unknown; version: number }>(
        'select data, version from tandem.outbox where type = $1 and erased_at is null order by position',
        [event.type],
      )
      return rows.map((row) => readData(event, row))
    },

    async scheduled<Data>(event: EventType<Data, unknown>) {
      const rows = await sql<{ data: unknown; version: number }>(
        `select data, version from tandem.held where type = $1 and status = 'scheduled' order by deliver_at, position`,
        event.type,
      )
      return rows.map((row) => readData(event, row))
    },

    async reset() {
      const tables = await sql<{ name: string }>(
        `select oid::regclass::text as name from pg_class
         where relnamespace = 'tandem'::regnamespace and relkind = 'r' and relname <> 'migrations'`,
      )
      await sql(`${tables.map(({ name }) => `delete from ${name};`).join('')} select tandem.repair()`)
    },

    async rebuild(name) {
      const worker = workerOf(name)
      const rebuilder = parts.inbox.rebuilders.get(name)
      await registerSubscription(pool, worker.subscription)
      await rebuild(pool, name, { actor: SOURCE })
      while (await rebuilder?.runOnce());
      await parts.inbox.drain(worker)
      await rebuilder?.runOnce(0)
      const models = await readReadModels(pool)
      return models.find(({ subscription }) => subscription === name)?.rebuild as Rebuild
    },

    async relayNow(...others) {
      const all = [parts, ...others.map((other) => partsOf(other, 'relayNow takes other test kits'))]
      await carryAll(all).finally(() => Promise.all(all.map(({ sender }) => sender.own.closeIdle())))
    },

    async skipAhead(ms) {
      requireInteger('ms', ms, 0, 10 ** 12)
      const [newest] = await sql<{ position: string }>(
        'select coalesce(max(position), 0)::text as position from tandem.outbox',
      )
      await sql(
        `update tandem.sagas set stuck_at = stuck_at - skipped, started_at = started_at - skipped
         from (select $1::float8 * interval '1 millisecond' as skipped) s where finished_at is null`,
        ms,
      )
      for (const table of ['held', 'outbox', 'inbox_messages'])
        await sql(
          `update tandem.${table} set headers = tandem.with_expiry(
             headers, (headers ->> $2)::timestamptz - $1::float8 * interval '1 millisecond') where headers ? $2`,
          ms,
          EXPIRES_HEADER,
        )
      await hastenSchedule(sql, ms)
      await carry(parts, [parts], newest?.position)
    },

    saga: (name, id) => showSaga(pool, name, id),
  }
  // Nobody stops this Tandem, and a connection left open would keep the test's database from being dropped.
  const closing = <Result>(call: Promise<Result>) => call.finally(() => pool.closeIdle())
  const closed: TestKit = {
    deliver: (...args: unknown[]) => closing<Delivered>(Reflect.apply(kit.deliver, kit, args)),
    deliverRaw: (...args) => closing(kit.deliverRaw(...args)),
    retryNow: (...args) => closing(kit.retryNow(...args)),
    checkNow: () => closing(kit.checkNow()),
    enqueued: (event) => closing(kit.enqueued(event)),
    scheduled: (event) => closing(kit.scheduled(event)),
    reset: () => closing(kit.reset()),
    rebuild: (name) => closing(kit.rebuild(name)),
    relayNow: kit.relayNow,
    skipAhead: (ms) => closing(kit.skipAhead(ms)),
    saga: (...args) => closing(kit.saga(...args)),
  }
  return Object.defineProperty(closed, PARTS, { value: parts })
}
