import { expect, test } from 'vitest'
import { assertClean, findViolations } from '../support/checker.ts'

const sent = (id, sentAt, answeredAt, more = {}) => ({
  id,
  key: 'k',
  fate: 'applied',
  sentAt,
  answeredAt,
  ...more,
})

// b and c were in flight together, so either may come first.
const sound = {
  accepted: [
    sent('a', 1, 2),
    sent('b', 3, 6),
    sent('c', 4, 5),
    sent('other key', 0, 0, { key: 'j' }),
    sent('refused', 7, 8, { fate: 'compensated' }),
    sent('poison', 9, 10, { fate: 'parked' }),
  ],
  applied: ['a', 'c', 'b', 'other key'],
  compensated: ['refused'],
  parked: ['poison'],
  unfinished: [],
  contradictions: [],
}

test('a sound history has no violation', () => {
  expect(Object.values(findViolations(sound)).flat()).toEqual([])
})

test.each([
  ['a missing effect', { applied: ['a', 'c', 'other key'] }, 'lost', ['b']],
  ['a message that should be parked and is nowhere', { parked: [] }, 'lost', ['poison']],
  ['a second effect', { applied: [...sound.applied, 'a'] }, 'applied twice', ['a']],
  ['a second compensation', { compensated: ['refused', 'refused'] }, 'applied twice', ['refused']],
  ['an overtaken message', { applied: ['b', 'c', 'a', 'other key'] }, 'out of order', ['a']],
  ['two outcomes', { applied: [...sound.applied, 'refused'] }, 'both applied and compensated', ['refused']],
  [
    'a needless compensation',
    { applied: ['b', 'c', 'other key'], compensated: ['refused', 'a'] },
    'wrongly compensated',
    ['a'],
  ],
  ['a message left in a queue', { unfinished: ['x'] }, 'left unacknowledged', ['x']],
  [
    'an effect of no message',
    { applied: [...sound.applied, 'x'] },
    'inconsistent',
    ['x should not have been applied'],
  ],
])('the checker finds %s', (_, change, count, found) => {
  const violations = findViolations({ ...sound, ...change })
  expect(violations[count]).toEqual(found)
  expect(() => assertClean(violations)).toThrow(new RegExp(`${count} +1`))
})
