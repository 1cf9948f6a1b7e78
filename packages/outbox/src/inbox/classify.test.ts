import { once } from 'node:events'
import { createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { Rejection, Setback, TandemError, Unavailable } from '../errors.ts'
import { causeOf } from './cause.ts'
import { classify } from './classify.ts'

const named = (name) => Object.assign(new Error('any text'), { name })
const fromServer = (code) => Object.assign(new Error('any text'), { code, severity: 'ERROR' })
const wrapped = (cause) => new Error('any text', { cause })

test.each([
  [new TypeError('any text'), 'bug'],
  [new ReferenceError('any text'), 'bug'],
  [wrapped(new TypeError('any text')), 'bug'],
  [fromServer('42703'), 'bug'],
  [wrapped(fromServer('23502')), 'bug'],
  [named('PrismaClientValidationError'), 'bug'],
  [new TandemError('invalid_message', 'any text'), 'bug'],
  [fromServer('23505'), 'error'],
  [new Error('fetch failed'), 'error'],
  ['plain text', 'error'],
  [null, 'error'],
  [fromServer('57014'), 'timeout'],
  [fromServer('53400'), 'timeout'],
  [fromServer('57P01'), 'outage'],
  [wrapped(new Unavailable()), 'outage'],
  [new Setback('any text', { cause: new TypeError('any text') }), 'setback'],
  [new Rejection('closed', 'any text', { cause: new TypeError('any text') }), 'rejection'],
])('%o is of the kind %s', (thrown, kind) => {
  expect(classify(thrown).kind).toBe(kind)
})

test('a fetch that reaches no server is an outage, and one that is cut off is no bug', async () => {
  const server = createServer((socket) => socket.once('data', () => socket.destroy()))
  onTestFinished(() => void server.close())
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  expect(await fetch(url).catch(classify)).toMatchObject({ kind: 'error' })
  await once(server.close(), 'close')
  expect(await fetch(url).catch(classify)).toMatchObject({ kind: 'outage' })
  expect(await fetch('no url').catch(classify)).toMatchObject({ kind: 'bug' })
})

test.each([
  ['account ada is locked.', 'account # is locked.'],
  ['account <ada> is locked', 'account <#> is locked'],
  ['No price for Big Blue Mug', 'No price for #'],
  ['No tier for user:ada', 'No tier for #'],
  ['255 is too much for "mug"', '# is too much for "#"'],
  ['HTTP 503 from canada', 'HTTP 503 from canada'],
])('the cause of "%s" is "%s"', (error, cause) => {
  const data = { user: 'ada', items: [{ sku: 'mug', name: 'Big Blue Mug', price: 255 }] }
  expect(causeOf(error, ['user:ada', data])).toBe(cause)
})
