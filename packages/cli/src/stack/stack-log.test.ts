import { expect, test } from 'vitest'
import { formatEntry } from './stack-log.ts'

test("a log entry is one line, and a user's key cannot steer the terminal", () => {
  const time = new Date(2030, 0, 1, 9, 5, 7).getTime()
  const err = { message: 'user is frozen', stack: 'Error: user is frozen\n  at handle' }

  const line = formatEntry('points', {
    level: 40,
    time,
    pid: 7,
    msg: 'failed',
    key: 'a\u001b[2J',
    attempt: 2,
    err,
  })

  expect(line).toBe('09:05:07 points       warn  failed key=a\\u001b[2J attempt=2 err="user is frozen"')
})
