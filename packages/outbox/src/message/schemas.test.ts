import { type } from 'arktype'
import Type from 'typebox'
import * as v from 'valibot'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { createFixture } from '../../test/fixture.ts'
import { defineEvent, fixed, jsonSchemaOf } from '../index.ts'
import { createTestKit } from '../testing/index.ts'

/** Each trims `user`, doubles `n`, which shows a transform run twice, and has a default for `tier`. */
const schemas = {
  zod: z.object({
    user: z.string().trim(),
    n: z.number().transform((n) => n * 2),
    tier: z.string().default('free'),
  }),
  valibot: v.object({
    user: v.pipe(v.string(), v.trim()),
    n: v.pipe(
      v.number(),
      v.transform((n) => n * 2),
    ),
    tier: v.optional(v.string(), 'free'),
  }),
  arktype: type({ user: 'string.trim', n: type('number').pipe((n) => n * 2), tier: 'string = "free"' }),
}
const input = { user: ' ann ', n: 1 }
const output = { user: 'ann', n: 2, tier: 'free' }

describe.each(Object.entries(schemas))('%s', (_, schema) => {
  const Joined = defineEvent('joined', schema, { key: (data) => data.user })

  test('the input travels, and the key, held messages and the test kit use the output', async () => {
    const fixture = await createFixture()
    const tandem = fixture.tandem()
    const seen = []
    tandem.checkBack(Joined, {
      check: ({ data }) => (seen.push(data) ? 'commit' : 'unknown'),
      onDecision: ({ data }) => seen.push(data),
    })
    const kit = createTestKit(tandem)
    for (const verb of ['enqueue', 'prepare']) {
      await expect(
        tandem.transaction((_tx, outbox) => outbox[verb](Joined, { user: 'ann', n: '1' })),
      ).rejects.toMatchObject({
        code: 'invalid_message',
        message: expect.stringContaining('data.n: '),
      })
      await tandem.transaction((_tx, outbox) => outbox[verb](Joined, input))
    }
    await kit.checkNow()

    expect(seen).toEqual([output, output])
    expect(await fixture.rows('select key, data from tandem.outbox')).toEqual(
      Array(2).fill({ key: 'ann', data: input }),
    )
    expect(await kit.enqueued(Joined)).toEqual([output, output])
  })

  test('handlers, batches and compensations get the output at each attempt, and a misfit is parked', async () => {
    const fixture = await createFixture()
    const tandem = fixture.tandem()
    const seen = []
    tandem.subscription('batch').on(Joined, { handleBatch: ([{ key, data }]) => seen.push({ key, data }) })
    tandem.subscription('single').on(Joined, {
      retry: fixed({ retries: 1, delayMs: 1000 }),
      handle({ key, data }) {
        seen.push({ key, data })
        throw new Error('no')
      },
      compensate: ({ key, data }) => seen.push({ key, data }),
    })
    const kit = createTestKit(tandem)
    await kit.deliver('batch', Joined, input)
    await kit.retryNow('single', (await kit.deliver('single', Joined, input)).id)
    const misfit = await kit.deliver('batch', Joined, { n: 1 })

    expect(seen).toEqual(Array(4).fill({ key: 'ann', data: output }))
    expect(misfit).toMatchObject({ status: 'parked', lastError: expect.stringContaining('data.user') })
  })
})

test.each([
  ['Invalid type: Expected number', v.number()],
  ['Invalid email', v.pipe(v.string(), v.email())],
  ['must be an email address', type('string.email')],
  ['must be "x" or "y"', type('"x" | "y"')],
  ['at least length 21', type('string.email').and('string > 20')],
  ['must be valid according to', type('string').narrow(() => false)],
  ['must be a JSON string', type('string.json.parse')],
])('a misfit is described as "%s", without its value', (text, schema) => {
  const problem = defineEvent('a', schema).problemWith('hunter2')
  expect(problem).toContain(text)
  expect(problem).not.toContain('hunter2')
})

test('the JSON Schema of an event describes what travels', () => {
  for (const schema of [
    schemas.zod,
    schemas.arktype,
    Type.Object({ user: Type.String(), n: Type.Number() }),
  ]) {
    const json = jsonSchemaOf(defineEvent('a', schema))
    expect(json).toMatchObject({ type: 'object', properties: { n: { type: 'number' } } })
    expect(json.required.toSorted()).toEqual(['n', 'user'])
  }
  expect(() => jsonSchemaOf(defineEvent('a', schemas.valibot))).toThrow('not a Standard JSON Schema')
})

test('an asynchronous or throwing schema lets nothing through', () => {
  expect(() => defineEvent('a', v.objectAsync({}))).toThrow('asynchronous')
  expect(
    defineEvent(
      'a',
      z.string().refine(async () => true),
    ).problemWith(''),
  ).toContain('asynchronous')
  expect(defineEvent('a', z.string().transform(BigInt)).problemWith('x')).toContain('threw')
  expect(defineEvent('a', v.pipe(v.string(), v.transform(BigInt))).problemWith('x')).toContain('throw')
})

test.each([
  ['nothing', undefined],
  ['a name', 'string'],
  ['a function', () => true],
  ['a class', class Dto {}],
  ["another library's object", new (class Joi {})()],
  ['bare TypeBox fields', { id: Type.String() }],
  ['a bare field named type', { type: Type.String() }],
  ['bare Zod fields', { id: z.string() }],
  ['Zod inside TypeBox', Type.Object({ id: z.string() })],
  ['a misspelt type', { type: 'object', properties: { id: { type: 'text' } } }],
  ['an unknown version', { '~standard': { version: 2, validate() {} } }],
])('%s is refused as a schema', (_, schema) => {
  expect(() => defineEvent('a', schema)).toThrow(/^Cannot define a: schema/)
})

test.each([{}, true, Type.Unknown(), { description: 'anything' }, { type: 'null', mine: 1 }])(
  '%j is a schema',
  (schema) => {
    expect(defineEvent('a', schema).problemWith(null)).toBeUndefined()
  },
)
