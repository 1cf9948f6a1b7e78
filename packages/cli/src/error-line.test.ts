import { expect, test } from 'vitest'
import { errorLine } from './error-line.ts'

test.for([
  [new Error('no postgres://app:p@ss@db:5432/x here'), 'no postgres://app:***@db:5432/x here'],
  [new Error('amqp://a:one@h1,amqp://b:two@h2'), 'amqp://a:***@h1,amqp://b:***@h2'],
  [new Error('postgres://db/x?password=secret&ssl=1'), 'postgres://db/x?password=***&ssl=1'],
  [new Error('first\n  second\u001b[2J'), 'first second [2J'],
  [
    new AggregateError([new Error('refused ::1'), new Error('refused 127.0.0.1')]),
    'refused ::1; refused 127.0.0.1',
  ],
  [null, 'null'],
])('an error is described in one line, without secrets (%#)', ([error, line]) => {
  expect(errorLine(error)).toBe(line)
})
