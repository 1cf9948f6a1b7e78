import fc from 'fast-check'
import Type from 'typebox'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { defineEvent } from '../index.ts'
import { hideValues } from '../runtime/hide-secrets.ts'
import { hideFields, sensitiveValues } from './sensitive.ts'

test.each([
  [
    'a.b',
    '{"a": {"b": 1, "c": 2}, "b": 9007199254740993}',
    '{"a": {"b": "[hidden]", "c": 2}, "b": 9007199254740993}',
  ],
  ['a', '{"a": {"x": ["}"]}, "z": "a"}', '{"a": "[hidden]", "z": "a"}'],
  [
    'a.b',
    '{"a": [{"b": 1}, {"c": 2}, {"b": 3}]}',
    '{"a": [{"b": "[hidden 1]"}, {"c": 2}, {"b": "[hidden 2]"}]}',
  ],
  ['a.*.b', '{"a": {"x": {"b": 1, "c": 2}}}', '{"a": {"x": {"b": "[hidden]", "c": 2}}}'],
  ['a.b', '{"a": "not an object", "b": null}', '{"a": "[hidden]", "b": null}'],
  ['a', '"{\\"a\\": 1}"', '"[hidden]"'],
])('the path %s hides its part of %s', (path, json, shown) => {
  expect(hideFields(json, [path])).toBe(shown)
})

test('whatever the payload, its text is hidden as its parsed value would be', () => {
  const name = fc.constantFrom('a', 'b', '"', '}')
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie('json'), { maxLength: 3 }),
      fc.dictionary(name, tie('json')),
    ),
  }))
  function hide(value, path) {
    if (value === null) return null
    if (path.length === 0 || typeof value !== 'object') return '[hidden]'
    if (Array.isArray(value)) return value.map((one) => hide(one, path))
    return path[0] in value ? { ...value, [path[0]]: hide(value[path[0]], path.slice(1)) } : value
  }
  const agrees = fc.property(
    json,
    fc.array(name, { minLength: 1, maxLength: 3 }),
    fc.nat(2),
    (value, path, indent) => {
      const shown = hideFields(JSON.stringify(value, null, indent), [path.join('.')])
      expect(JSON.stringify(JSON.parse(shown.replace(/hidden \d+/g, 'hidden')))).toBe(
        JSON.stringify(hide(value, path)),
      )
    },
  )
  fc.assert(agrees, { seed: 1, numRuns: 1000 })
})

test('a value is found in any case, in JSON, in a URL and cut short, and a short one only as a word', () => {
  const note = `"Quoted" ${'and long '.repeat(20)}`
  const values = sensitiveValues(JSON.stringify({ to: { email: ' Ann+1@example.com', pin: 12, note } }), [
    'to',
  ])
  expect(hideValues('ann+1@example.com, /u/Ann%2B1%40example.com, email: 12 of 512', values)).toBe(
    '[hidden], /u/[hidden], email: [hidden] of 512',
  )
  expect(hideValues(`got ${JSON.stringify(note).slice(0, 90)}`, values)).toBe('got "[hidden]')
})

test('a path that the schema cannot have is refused', () => {
  const Card = z.object({ number: z.string() })
  const schemas = [
    z.object({ cards: z.array(Card).nullable(), name: z.string(), more: z.record(z.string(), Card) }),
    Type.Object({
      cards: Type.Array(Type.Object({ number: Type.String() })),
      name: Type.String(),
      more: Type.Any(),
    }),
  ]
  for (const schema of schemas) {
    const define = (sensitive, more) => () => defineEvent('paid', schema, { sensitive, ...more })
    expect(define(['cards.number', 'cards.*.number', 'name', 'more.*.number'])).not.toThrow()
    for (const path of ['nmae', 'cards.numbr', 'name.first', 'data.name'])
      expect(define([path])).toThrow(`sensitive names ${path}, which is not a field`)
    for (const bad of ['name', [''], ['a..b'], ['a,b'], [7], null])
      expect(define(bad)).toThrow('must be a list')
    expect(define(['oldName'], { version: 2, upcast: { 1: (old) => old } })).not.toThrow()
  }
})
