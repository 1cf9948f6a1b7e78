import { defineEvent } from '@tandem/outbox'
import { expect, test } from 'vitest'
import { toAsyncApi } from './asyncapi.ts'
import { compareSchemas } from './compare-schemas.ts'
import { judgeRelease } from './judge-release.ts'

const [string, number, integer] = ['string', 'number', 'integer'].map((type) => ({ type }))
const object = (properties, required = [], more = {}) => ({ type: 'object', properties, required, ...more })
const array = (items) => ({ type: 'array', items })
const either = (...anyOf) => ({ anyOf })
const kind = (name, fields) => object({ kind: { const: name }, ...fields }, ['kind'])
const tree = (label) => object({ label, children: array({ $ref: '#' }) })
const closed = { additionalProperties: false }
const byCode = { 'x-checked-by-code': true }

test.each([
  ['a new optional field', object({ a: string, b: string }), object({ a: string })],
  ['a field that has become required', object({ a: string }, ['a']), object({ a: string })],
  ['fewer values', { enum: ['a'] }, either({ const: 'a' }, { const: 'b' })],
  ['integers for numbers', integer, number],
  ['the limits that Zod gives an integer', integer, { ...integer, maximum: Number.MAX_SAFE_INTEGER }],
  ['one limit in two forms', { ...integer, exclusiveMinimum: 0 }, { ...integer, minimum: 1 }],
  ['null in two forms', { type: ['string', 'null'] }, either(string, { type: 'null' })],
  [
    'an intersection',
    { allOf: [object({ a: string }), object({ b: number })] },
    object({ a: string, b: number }),
  ],
  ['a recursive schema that narrows', tree(integer), tree(number)],
  [
    'a refinement on both sides',
    object({ a: string, b: string }, [], byCode),
    object({ a: string }, [], byCode),
  ],
])('%s passes', (_, sent, read) => {
  expect(compareSchemas(sent, read)).toEqual([])
})

test.each([
  ['.discount is gone', object({ rebate: number }), object({ discount: number })],
  ['.constructor is gone', object({}), object({ constructor: number })],
  [
    '.lines[].sku has another type',
    ...[number, string].map((sku) => object({ lines: array(object({ sku })) })),
  ],
  ['.a may be missing', object({ a: string }), object({ a: string }, ['a'])],
  ['.b is sent, and the reader refuses', object({ a: string, b: string }), object({ a: string }, [], closed)],
  [
    '.children[].label has another type',
    object({ children: array(object({ label: string })) }),
    {
      properties: { children: array({ $ref: '#/$defs/child' }) },
      $defs: { child: object({ label: number }) },
    },
  ],
  [
    '.* has another type',
    ...[string, number].map((value) => ({ type: 'object', additionalProperties: value })),
  ],
  ['[1] has another type', array([string, string]), array([string, number])],
  [
    '.iban is gone',
    ...['account', 'iban'].map((name) => either(kind('card'), kind('bank', { [name]: string }))),
  ],
  ['.kind allows new values: "cash"', either(kind('card'), kind('cash')), kind('card')],
  ['allows new values: "c"', { enum: ['a', 'c'] }, { enum: ['a', 'b'] }],
  ['allows new values: it is read as one of "a"', string, { enum: ['a'] }],
  ['allows new values: it is sent as string or null', { type: ['string', 'null'] }, string],
  [
    'allows new values: it is read with maxLength 3',
    { ...string, maxLength: 4 },
    { ...string, maxLength: 3 },
  ],
  ['has another type: it is sent as number', number, integer],
])('it breaks a reader that %s', (text, sent, read) => {
  const found = compareSchemas(sent, read).map((one) => `${one.breaks} ${`${one.path} ${one.text}`.trim()}`)
  expect(found).toEqual([expect.stringContaining(`true ${text}`)])
})

test.each([
  ['another pattern', { ...string, pattern: '^a' }, { ...string, pattern: '^[a]' }],
  ['a negation', string, { ...string, not: { const: 'a' } }],
  ["the reader's own refinement", string, { ...string, ...byCode }],
  ['a reference to elsewhere', string, { $ref: 'other.json' }],
  ['a reference to itself', string, { $ref: '#' }],
  ['a malformed schema', string, { anyOf: 3 }],
])('%s cannot be judged', (_, sent, read) => {
  expect(compareSchemas(sent, read)).toMatchObject([{ breaks: false }])
})

test('no pair of schemas passes if the reader refuses a value that the sender allows', () => {
  const scalars = [
    ...[
      true,
      string,
      number,
      integer,
      { type: 'boolean' },
      { type: 'null' },
      { const: 1 },
      { enum: ['a', 1.5, null] },
    ],
    ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'].flatMap((rule) =>
      [1, 1.5, 2].flatMap((limit) => [number, integer].map((type) => ({ ...type, [rule]: limit }))),
    ),
    ...[{ minLength: 1 }, { maxLength: 1 }, { pattern: 'b' }, { not: { const: 'a' } }].map((rule) => ({
      ...string,
      ...rule,
    })),
  ]
  const compounds = [string, integer, number].flatMap((inner) => [
    ...[{}, { minItems: 1 }, { maxItems: 1 }, { uniqueItems: true }].map((rule) => ({
      ...array(inner),
      ...rule,
    })),
    ...[[], ['a']].map((required) => object({ a: inner }, required, closed)),
    object({ a: inner, b: string }, ['b'], closed),
    { type: 'object', additionalProperties: inner },
    { ...array([inner]), additionalItems: false },
    either(inner, { type: 'null' }),
    { oneOf: [inner, { const: 1 }] },
    { oneOf: [inner, { ...number, minimum: 2 }] },
  ])
  const atoms = ['', 'a', 'ab', -1, 0, 1, 1.25, 1.5, 2, 3, true, null]
  const values = [[], {}, ...atoms.flatMap((a) => [a, [a], [a, a], { a }, { b: a }, { a, b: 'b' }])]
  const sides = [...scalars, ...compounds].map((schema) => {
    const { problemWith } = defineEvent('e', schema)
    return { schema, allowed: values.filter((value) => !problemWith(value)) }
  })
  const passed = sides.flatMap((sent) =>
    sides.filter((read) => compareSchemas(sent.schema, read.schema).length === 0).map((read) => [sent, read]),
  )
  expect(passed.length).toBeGreaterThan(3 * sides.length)
  const wrong = passed.filter(([sent, read]) => sent.allowed.some((value) => !read.allowed.includes(value)))
  expect(wrong.map((pair) => JSON.stringify(pair.map(({ schema }) => schema)))).toEqual([])
})

const [before, after] = ['discount', 'rebate'].map((name) => object({ [name]: number }))
const listOf = (sent, read, unreachable = []) => ({
  events: [
    {
      type: 'issued',
      senders: [{ source: 'billing', version: 1, schema: before, ...sent }],
      subscribers: [{ subscription: 'mail', version: 1, schema: before, ...read }],
    },
  ],
  unreachable,
})
const upcasting = { version: 2, schema: after }

test.each([
  ['breaks', 'a rename', { schema: after }, listOf()],
  ['passes', 'a rename in a new version', upcasting, listOf()],
  ['passes', 'the version that a subscriber upcasts', {}, listOf({}, upcasting)],
  ['cannot_judge', 'a change to that version', { schema: after }, listOf({}, upcasting)],
  ['cannot_judge', 'a release with no JSON Schema', { schema: null }, listOf()],
  ['cannot_judge', 'a subscriber with none', {}, listOf({}, { schema: null })],
  [
    'cannot_judge',
    'a new version for a subscriber that is not known',
    upcasting,
    listOf({}, { version: null, schema: null }),
  ],
  ['passes,cannot_judge', 'a list that lacks a database', {}, listOf({}, {}, [{ database: 'shop' }])],
  ['passes,cannot_judge', 'a list that has none of the events', { type: 'other' }, listOf()],
  ['passes', "a subscriber's copy with fewer fields", { schema: object({}) }, listOf(), 'mailer'],
  ['breaks', "a subscriber's copy with a rename", { schema: after }, listOf(), 'mailer'],
  ['breaks', "a subscriber's copy that is behind", {}, listOf(upcasting), 'mailer'],
  ['passes,cannot_judge,cannot_judge', 'a renamed type', { type: 'other' }, listOf(), 'billing'],
])('the verdict is %s for %s', (verdicts, _, ours, list, source) => {
  const release = [{ type: 'issued', version: 1, schema: before, ...ours }]
  expect(
    judgeRelease(release, list, source)
      .map(({ verdict }) => verdict)
      .join(),
  ).toBe(verdicts)
})

test('AsyncAPI gives every type an id of its own, and keeps the references of its schema', () => {
  const [event] = listOf({ schema: tree(string) }).events
  const { messages } = toAsyncApi(['a/b', 'a b'].map((type) => ({ ...event, type }))).components
  expect(Object.values(messages).map(({ name }) => name)).toEqual(['a/b', 'a b'])
  const { data } = messages.a_b.payload.properties
  expect(data.properties.children.items.$ref).toBe('#/components/messages/a_b/payload/properties/data')
})
