import 'reflect-metadata'
import { Global, Inject, Injectable, Module, Scope } from '@nestjs/common'
import { NestFactory } from '@nestjs/core'
import { HealthCheckService, TerminusModule } from '@nestjs/terminus'
import { Test } from '@nestjs/testing'
import pg from 'pg'
import { DataSource, EntitySchema } from 'typeorm'
import { expect, inject, onTestFinished, test } from 'vitest'
import { queryOnce } from '../../../../test/support/database.ts'
import { createFixture, Ping, Pong, recordEffect, until } from '../../test/fixture.ts'
import { fromTypeOrm } from '../database/clients/typeorm.ts'
import { createPool, fixed, fromPg, queueName, Rejection } from '../index.ts'
import { createTestKit } from '../testing/index.ts'
import { TandemHandler, TandemHealth, TandemModule, TandemReadModel, TandemService } from './index.ts'

/** Decorator syntax needs a compiler setting, which examples/nestjs has. Here they are called. */
function decorated(type, ...decorators) {
  for (const decorate of decorators) decorate(type)
  return type
}
const injects = (token) => (type) => Inject(token)(type, undefined, 0)
const moduleOf = (metadata, type = class {}) => decorated(type, Module(metadata))
const recorder = (...decorators) =>
  decorated(
    class Recorder {
      handle = recordEffect
    },
    TandemHandler('main', Ping),
    ...decorators,
  )

async function setUp() {
  const f = await createFixture()
  // The fixture deletes the queues of the relays that it made.
  const relay = await f.relay()
  await relay.stop()
  const options = { db: fromPg(f.pool), source: 'test', amqpUrl: inject('amqpUrl'), exchange: f.exchange }
  return { f, options, relay: { subscriptions: [{ name: 'main', types: ['ping'] }] } }
}

async function start(metadata, override = (builder) => builder) {
  const app = await override(Test.createTestingModule(metadata)).compile()
  await app.init()
  onTestFinished(() => app.close())
  return app
}

const send = (app) =>
  app.get(TandemService).transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'a', n: 1 }))

// Nest 10 destroys modules in another order, as the manual says.
test.skipIf(inject('oldest'))(
  'handlers start after every other module, and drain before any is destroyed',
  async () => {
    const { f, options, relay } = await setUp()
    const story = []
    let closing = false
    class Resource {
      async onApplicationBootstrap() {
        story.push(`bootstrap with ${await f.count('tandem.subscriptions')} subscriptions`)
      }
      onModuleDestroy() {
        story.push('destroy')
      }
    }
    class Slow {
      async handle(message, context) {
        story.push('begin')
        await until(() => closing)
        await recordEffect(message, context)
        story.push('end')
      }
    }
    const settings = moduleOf({ providers: [{ provide: 'URL', useValue: f.url }], exports: ['URL'] })
    let pool
    const tandem = TandemModule.forRootAsync({
      imports: [settings],
      inject: ['URL'],
      async useFactory(url) {
        pool = createPool(url)
        return { ...options, db: fromPg(pool), relay, endPool: true }
      },
    })
    const app = await start({
      imports: [
        decorated(moduleOf({ providers: [Resource] }), Global()),
        tandem,
        moduleOf({ providers: [Resource, decorated(Slow, TandemHandler('main', Ping))] }),
      ],
      providers: [Resource],
    })
    await send(app)
    await until(() => story.includes('begin'))

    const closed = app.close()
    await until(async () => !(await app.get(TandemHealth).check()).tandem.running)
    closing = true
    await closed
    const thrice = (line) => [line, line, line]
    expect(story).toEqual([...thrice('bootstrap with 0 subscriptions'), 'begin', 'end', ...thrice('destroy')])
    expect(await f.effects('a')).toEqual([1])
    expect(pool.ended).toBe(true)
  },
)

test('an unstarted module migrates, and the test kit drives its providers with their options', async () => {
  const { f, options } = await setUp()
  await f.rows('drop schema tandem cascade')
  class Picky {
    constructor(reasons) {
      this.reasons = reasons
    }
    handle({ type }) {
      throw type === 'ping' ? new Rejection('no') : new Error('broken')
    }
    compensate(_message, { reason }) {
      this.reasons.push(reason)
    }
  }
  const retry = fixed({ retries: 2, delayMs: 1000 })
  decorated(Picky, injects('REASONS'), TandemHandler('main', Ping), TandemHandler('main', Pong, { retry }))
  const app = await start({
    imports: [
      TandemModule.forRoot({
        ...options,
        migrate: true,
        start: false,
        subscriptions: { main: { ordered: false } },
      }),
    ],
    providers: [Picky, { provide: 'alias', useExisting: Picky }, { provide: 'REASONS', useValue: [] }],
  })

  const kit = createTestKit(app.get(TandemService))
  await kit.deliver('main', Ping, { n: 1 })
  const { id } = await kit.deliver('main', Pong, { n: 1 })
  expect(await kit.retryNow('main', id)).toMatchObject({ status: 'compensated', attempts: 3 })
  expect(app.get('REASONS')).toEqual(['no', 'retries_exhausted'])
  expect(await f.rows('select ordered from tandem.subscriptions')).toEqual([{ ordered: false }])
  expect(await f.count('tandem.processes')).toBe(0)
})

test('a value that overrides a handler gets its messages', async () => {
  const { options } = await setUp()
  const Recorder = recorder()
  const got = []
  const app = await start(
    { imports: [TandemModule.forRoot({ ...options, start: false })], providers: [Recorder] },
    (builder) => builder.overrideProvider(Recorder).useValue({ handle: ({ data }) => got.push(data) }),
  )
  await createTestKit(app.get(TandemService)).deliver('main', Ping, { n: 1 })
  expect(got).toEqual([{ n: 1 }])
})

test('a repository that was made before the module joins the transaction of a handler', async () => {
  const { f, options } = await setUp()
  const columns = {
    id: { type: Number, primary: true, generated: true },
    key: { type: String },
    n: { type: Number },
  }
  const Effect = new EntitySchema({ name: 'effects', columns })
  const source = await new DataSource({ type: 'postgres', url: f.url, entities: [Effect] }).initialize()
  onTestFinished(() => source.destroy())
  const effects = source.getRepository(Effect)
  class Flaky {
    async handle(_message, { attempt }) {
      await effects.save({ key: 'a', n: attempt })
      if (attempt === 1) throw new Error('once')
    }
  }
  const app = await start({
    imports: [TandemModule.forRoot({ ...options, db: fromTypeOrm(source), start: false })],
    providers: [decorated(Flaky, TandemHandler('main', Ping))],
  })
  const kit = createTestKit(app.get(TandemService))
  await kit.retryNow('main', (await kit.deliver('main', Ping, { n: 0 })).id)
  expect(await f.effects('a')).toEqual([2])
})

test('a microservice may get both init() and listen()', async () => {
  const { f, options, relay } = await setUp()
  const root = moduleOf({ imports: [TandemModule.forRoot({ ...options, relay })], providers: [recorder()] })
  const strategy = { listen: (done) => done(), close() {} }
  const app = await NestFactory.createMicroservice(root, { strategy, logger: false })
  await app.init()
  await app.listen()
  await send(app)
  await until(() => f.count('effects'))
  await app.close()
})

test('health is down while a queue is refused, with Terminus and without', async () => {
  const { f, options, relay } = await setUp()
  const channel = await f.channel()
  const queue = queueName(f.exchange, 'main')
  await channel.deleteQueue(queue)
  await channel.assertQueue(queue, { durable: true, maxLength: 1 })
  const app = await start({
    imports: [TandemModule.forRoot({ ...options, relay }), TerminusModule.forRoot({ logger: false })],
  })
  const health = app.get(TandemHealth)
  const terminus = () => app.get(HealthCheckService).check([() => health.check()])
  await until(() => app.get(TandemService).relay.health().broker)

  const tandem = { status: 'down', running: true, database: true, broker: false }
  await expect(health.assertUp()).rejects.toMatchObject({ status: 503, response: { tandem } })
  await expect(terminus()).rejects.toMatchObject({ status: 503, response: { error: { tandem } } })
  expect(await health.assertUp({ needsBroker: false })).toEqual({ tandem: { ...tandem, status: 'up' } })

  await channel.deleteQueue(queue)
  expect(await until(terminus)).toMatchObject({ status: 'ok', info: { tandem: { broker: true } } })
})

test("health is down while the database of the application's own pool takes no writes", async () => {
  const { f, options } = await setUp()
  const pool = new pg.Pool({ connectionString: f.url })
  const app = await start({
    imports: [TandemModule.forRoot({ ...options, db: fromPg(pool), endPool: true })],
  })
  const health = async () => (await app.get(TandemHealth).check()).tandem
  const alter = (change) =>
    queryOnce(inject('databaseUrl'), `alter database ${new URL(f.url).pathname.slice(1)} ${change}`)
  expect(await health()).toMatchObject({ status: 'up' })

  await alter('set default_transaction_read_only = on')
  await expect.poll(health, { timeout: 30_000 }).toMatchObject({ status: 'down', database: false })
  await expect(send(app)).rejects.toThrow('read-only')

  await alter('reset default_transaction_read_only')
  await expect.poll(health, { timeout: 30_000 }).toMatchObject({ status: 'up' })
  await send(app)
})

test('a mistake in the set-up stops the start with its reason, and leaves nothing running', async () => {
  const { f, options, relay } = await setUp()
  const tandem = (more) => TandemModule.forRoot({ ...options, relay, ...more })
  const perRequest = decorated(class {}, Injectable({ scope: Scope.REQUEST }))
  for (const [reason, imports, providers] of [
    ['needs db', [tandem({ db: undefined })]],
    ['relay needs amqpUrl', [tandem({ amqpUrl: undefined })]],
    ['Import TandemModule once', [tandem(), tandem({ start: false })]],
    ['options for mian', [tandem({ subscriptions: { mian: {} } })], [recorder()]],
    ['already handles ping', [tandem()], [recorder(), recorder()]],
    ['Recorder must be a singleton', [tandem()], [perRequest, recorder(injects(perRequest))]],
    ['published as test', [tandem({ source: 'other' })], [recorder()]],
  ]) {
    await expect(start({ imports, providers })).rejects.toThrow(reason)
  }
  expect(() => TandemHandler('main', undefined)(class Early {})).toThrow(
    'on Early needs the result of defineEvent',
  )

  // The relay has started by the time that the subscription is refused.
  await f.rows('alter table tandem.subscriptions add constraint closed check (false)')
  const app = await Test.createTestingModule({ imports: [tandem()], providers: [recorder()] }).compile()
  await expect(app.init()).rejects.toThrow('closed')
  expect(app.get(TandemService).relay.health()).toMatchObject({ broker: false, lastPassAt: null })
  expect(await f.count('tandem.processes')).toBe(0)
})

test("a provider's reset makes its subscription a read model", async () => {
  const { f, options } = await setUp()
  const resetter = (subscription = 'main') =>
    decorated(
      class Totals {
        table = 'effects'
        reset({ tx }) {
          return tx.query(`delete from ${this.table}`)
        }
      },
      TandemReadModel(subscription),
    )
  const startWith = (...providers) =>
    start({
      imports: [TandemModule.forRoot({ ...options, start: false })],
      providers: [recorder(), ...providers],
    })
  await expect(startWith(resetter(), resetter())).rejects.toThrow('exactly one reset')
  await expect(startWith(resetter('mian'))).rejects.toThrow('@TandemReadModel names mian')

  const kit = createTestKit((await startWith(resetter())).get(TandemService))
  await kit.deliver('main', Ping, { key: 'a', n: 1 })
  await f.rows('update effects set n = -1')
  await kit.rebuild('main')
  expect(await f.effects('a')).toEqual([1])
})
