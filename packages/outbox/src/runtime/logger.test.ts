import { Writable } from 'node:stream'
import { Logger as NestLogger } from '@nestjs/common'
import { expect, onTestFinished, test, vi } from 'vitest'
import winston from 'winston'
import { createFixture, Ping, recordEffect, until } from '../../test/fixture.ts'
import { fixed } from '../index.ts'

/** Sends two messages of one key through a relay and a handler, which fails once for each. */
async function deliverWith(options) {
  const f = await createFixture()
  const tandem = f.tandem(options)
  tandem.subscription('main').on(Ping, {
    retry: fixed({ retries: 1, delayMs: 1 }),
    async handle(message, context) {
      if (context.attempt === 1) throw new Error('Not yet')
      await recordEffect(message, context)
    },
  })
  await f.relay({}, options)
  await tandem.start()
  for (const n of [1, 2]) await tandem.transaction((_tx, { enqueue }) => enqueue(Ping, { key: 'a', n }))
  await until(async () => (await f.count('effects')) >= 2)
  await until(async () => (await f.count(`tandem.outbox where status = 'published'`)) === 2)
  expect(await f.effects('a')).toEqual([1, 2])
  return f
}

test("Winston's logger, or a child of it, gets each line's text and fields", async () => {
  const lines = []
  const stream = new Writable({
    objectMode: true,
    write: (line, _encoding, done) => done(void lines.push(line)),
  })
  const logger = winston.createLogger({ transports: [new winston.transports.Stream({ stream })] })
  await deliverWith({ logger: logger.child({ part: 'tandem' }) })

  expect(lines).toContainEqual(
    expect.objectContaining({ level: 'warn', message: expect.stringMatching(/^\w+ \w+/), error: 'Not yet' }),
  )
})

test("Nest's logger gets each line's text and fields", async () => {
  const lines = []
  const keep = (line) => lines.push(line)
  NestLogger.overrideLogger({ log: keep, warn: keep, error: keep, debug: keep })
  await deliverWith({ logger: new NestLogger('Tandem') })

  expect(lines).toContainEqual(expect.stringMatching(/^\w+ .*"error":"Not yet"/))
  expect(lines.join()).not.toContain('message applied')
})

const failures = [
  ['throws', () => JSON.parse('')],
  ['rejects', async () => JSON.parse('')],
]

test.each(failures)(
  'a logger that %s fails no work, and is reported once by each user',
  async (_how, fail) => {
    const onConsole = vi.spyOn(console, 'error').mockImplementation(() => {})
    onTestFinished(() => onConsole.mockRestore())
    await deliverWith({ logger: { debug: fail, info: fail, warn: fail, error: fail } })

    expect(onConsole.mock.calls.map(([text]) => text)).toEqual(Array(2).fill('tandem: the logger failed'))
  },
)

test.each(failures)(
  'an observer that %s fails no work, and each callback is reported once',
  async (_how, fail) => {
    const { logs } = await deliverWith({ observer: { settled: fail, published: fail } })

    const errors = logs.filter(({ level }) => level === 'error')
    expect(errors.map(({ text, callback }) => `${text}: ${callback}`).sort()).toEqual([
      'the observer failed: published',
      'the observer failed: settled',
    ])
  },
)

test('what is no logger is refused at once', async () => {
  const f = await createFixture()
  for (const logger of [console.log, { warn() {} }, true])
    expect(() => f.tandem({ logger })).toThrow('logger needs the methods')
})
