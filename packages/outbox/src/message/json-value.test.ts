import { runInNewContext } from 'node:vm'
import fc from 'fast-check'
import Type from 'typebox'
import { expect, test } from 'vitest'
import { defineEvent } from './define-event.ts'
import { draftMessage } from './draft.ts'

const Anything = defineEvent('anything', {})
const send = (data, event = Anything) =>
  JSON.parse(draftMessage(event, data, {}, { maxPayloadBytes: 1e6 }).data)

class Money {
  currency = 'EUR'
  #cents = 5
  get cents() {
    return this.#cents
  }
}
class Person {
  name = 'Ann'
  greet = () => 'hello'
  get initial() {
    return this.name[0]
  }
}
const circle = {}
circle.self = circle

test.each([
  [new Map([['a', 1]]), 'data.v is of type Map'],
  [new Set([1]), 'data.v is of type Set'],
  [new Date('x'), 'data.v is an invalid date'],
  [new Error('x'), 'data.v is of type Error'],
  [new Uint8Array(1), 'data.v is of type Uint8Array'],
  [Promise.resolve(), 'data.v is of type Promise'],
  [/x/, 'data.v is of type RegExp'],
  [1n, 'data.v is a BigInt'],
  [Number.NaN, 'data.v is not a finite number'],
  [() => 1, 'data.v is a function'],
  [[1, undefined], 'data.v.1 is undefined'],
  [{ toJSON: () => '\0' }, 'data.v contains NUL'],
  [new Money(), 'data.v.cents is private'],
  [Object.create({ a: 1 }), 'data.v.a is private or inherited'],
  [circle, 'data.v.self refers back'],
])('what JSON would lose is refused by name (%#)', (value, problem) => {
  expect(() => send({ v: value })).toThrow(problem)
})

test.each([
  [new Date(0), '1970-01-01T00:00:00.000Z'],
  [new URL('https://example.com/'), 'https://example.com/'],
  [new Person(), { name: 'Ann' }],
  [{ a: undefined }, {}],
  [Object.assign(Object.create(null), { a: 1 }), { a: 1 }],
  [runInNewContext('({ a: [1] })'), { a: [1] }],
])('what has a JSON form travels in it (%#)', (value, arrives) => {
  expect(send({ v: value })).toStrictEqual({ v: arrives })
})

test('the schema judges what will arrive', () => {
  expect(send(new Date(0), defineEvent('a', Type.String()))).toContain('1970')
  const Priced = defineEvent('a', Type.Object({ cents: Type.Number() }))
  expect(() => send({ cents: 5, toJSON: () => '0.05' }, Priced)).toThrow('data must be object')
})

test('any value arrives equal or is refused, and plain JSON is not refused', () => {
  const rich = { withMap: true, withSet: true, withBigInt: true, withTypedArray: true, withSparseArray: true }
  const outcomes = new Set()
  const arrivesOrIsRefused = fc.property(fc.anything({ ...rich, maxDepth: 2, maxKeys: 3 }), (v) => {
    let arrived
    try {
      arrived = send({ v })
    } catch (error) {
      outcomes.add('refused')
      return void expect(error).toMatchObject({
        code: 'invalid_message',
        message: expect.stringContaining('data.v'),
      })
    }
    outcomes.add('arrived')
    expect(arrived).toEqual({ v })
  })
  expect.addEqualityTesters([(a, b) => (a === 0 && b === 0 ? true : undefined)])
  fc.assert(arrivesOrIsRefused, { seed: 1, numRuns: 2000 })
  expect(outcomes.size).toBe(2)
  const passes = fc.property(fc.jsonValue(), (v) => void expect(send(v)).toEqual(v))
  fc.assert(passes, { seed: 1, numRuns: 500 })
})

test('a payload far over the limit is refused without being copied', () => {
  const file = Buffer.alloc(2e7)
  file.toJSON = expect.unreachable
  expect(() => send({ file })).toThrow('data.file takes it over the payload limit of 1000000 bytes')
  expect(() => send({ file: new Uint8Array(2e7) })).toThrow('data.file is of type Uint8Array')
  // Small in memory, and 2 ** 50 numbers as JSON.
  const doubled = Array.from({ length: 50 }).reduce((half) => [half, half], 0)
  expect(() => send(doubled)).toThrow('over the payload limit')
})

test('a payload of exactly the limit is taken, and one byte more is not', () => {
  const fits = fc.property(fc.jsonValue(), (data) => {
    const json = JSON.stringify(data)
    // PostgreSQL writes exponents out, so each counts as that many bytes.
    const exponents = json.replace(/"(\\.|[^"\\])*"/g, '').match(/(?<=e[+-])\d+/g) ?? []
    const bytes = exponents.reduce((sum, digits) => sum + Number(digits), Buffer.byteLength(json))
    const draft = (maxPayloadBytes) => draftMessage(Anything, data, {}, { maxPayloadBytes })
    expect(draft(bytes).sizeBytes).toBe(bytes)
    expect(() => draft(bytes - 1)).toThrow('over the payload limit')
  })
  fc.assert(fits, { seed: 1, numRuns: 300 })
})
