import { inspect } from 'node:util'
import * as v from 'valibot'
import { expect, test } from 'vitest'
import { describeError } from './describe-error.ts'

test('an error is stored without passwords, even where it is cut short', () => {
  for (const padding of [0, 1975, 1985]) {
    const text = `${'x'.repeat(padding)} amqp://u:secret-word@host postgres://u:a/secret@host postgres://host/db?password=secret-word`
    expect(JSON.stringify(describeError(new Error(text)))).not.toContain('sec')
  }
})

const SECRET = 'hunter2'
const response = { status: 502, name: SECRET, code: SECRET, config: { headers: { Cookie: SECRET } } }
const thrownBy = (work) =>
  Promise.resolve()
    .then(work)
    .catch((error) => error)

test.each([
  ['Object (502)', () => Promise.reject(response)],
  ['No luck: Object (502)', () => Promise.reject(new Error('No luck', { cause: response }))],
  [
    'Response (401)',
    () => Promise.reject(new Response('', { status: 401, headers: { 'set-cookie': SECRET } })),
  ],
  ['Array', () => Promise.reject([SECRET])],
  ['Function', () => Promise.reject(() => 'hunter2')],
  ['Error', () => Promise.reject(Object.assign(new Error(), { response }))],
  ['one: two', () => Promise.reject(new AggregateError([new Error('one'), 'two']))],
  ['undefined', () => Promise.reject()],
  ['Unexpected token in JSON', () => JSON.parse(`{"key": ${SECRET}}`)],
  ['Expected number', () => v.parse(v.number(), SECRET)],
  ['Bearer ***', () => new Headers({ authorization: `Bearer ${SECRET}\0` })],
  ['"Cookie":"***"', () => Promise.reject(new Error(JSON.stringify(response.config)))],
  ["'set-cookie': [ '***' ]", () => Promise.reject(new Error(inspect({ 'set-cookie': [`id=${SECRET}`] })))],
  [
    'https://partner.test/pay?*** failed',
    () => Promise.reject(`GET https://partner.test/pay?key=${SECRET} failed`),
  ],
])('what is described as %s shows no secret', async (text, work) => {
  const described = describeError(await thrownBy(work))
  expect(described.error).toContain(text)
  expect(JSON.stringify(described)).not.toContain(SECRET)
})

test('words that only sound like secrets stay', () => {
  for (const text of [
    'data.password: Too short',
    'a must be a number (was a string)',
    'Invalid key: Expected "a" but received undefined',
    'Invalid token: expired',
    'Bearer token is missing',
  ])
    expect(describeError(new Error(text)).error).toBe(text)
})

test('the stack has the class, code, message and frames of an error and of its cause', () => {
  class PartnerError extends Error {}
  const cause = Object.assign(new TypeError('No route'), { code: 'EHOSTUNREACH' })
  expect(describeError(new PartnerError('Cannot pay', { cause })).stack).toMatch(
    /^PartnerError: Cannot pay\n +at .*describe-error\.test.*\nCaused by: TypeError \(EHOSTUNREACH\): No route\n +at /s,
  )
})
