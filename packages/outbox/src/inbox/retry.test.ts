import { expect, test } from 'vitest'
import { delays, exponential, fixed, rocketMqLadder } from './retry.ts'

const timetable = (policy, length) => Array.from({ length }, (_, n) => policy(n + 1))

test('each policy gives its waits, and then no more', () => {
  expect(timetable(fixed({ retries: 2, delayMs: 7 }), 3)).toEqual([7, 7, undefined])
  expect(timetable(delays([0, 5]), 3)).toEqual([0, 5, undefined])
  expect(timetable(rocketMqLadder, 16).map((ms) => ms / 1000)).toEqual([
    10, 30, 60, 120, 180, 240, 300, 360, 420, 480, 540, 600, 1200, 1800, 3600, 7200,
  ])
  expect(rocketMqLadder(17)).toBeUndefined()
})

test('exponential waits are spread over the upper half of a doubling ceiling', () => {
  const policy = exponential({ retries: 4, firstDelayMs: 1000, maxDelayMs: 5000 })
  for (const [at, ceiling] of [1000, 2000, 4000, 5000].entries()) {
    const waits = Array.from({ length: 100 }, () => policy(at + 1))
    expect(Math.min(...waits)).toBeGreaterThanOrEqual(ceiling / 2)
    expect(Math.max(...waits)).toBeLessThanOrEqual(ceiling)
    expect(new Set(waits).size).toBeGreaterThan(1)
  }
  expect(policy(5)).toBeUndefined()
})

test('a bad policy is refused by name', () => {
  expect(() => fixed({ retries: -1, delayMs: 1 })).toThrow('retries must be')
  expect(() => delays([1, 0.5])).toThrow('delays[1] must be')
})
