import { expect, test } from 'vitest'
import { seededRandom } from '../support/random.ts'
import { inRounds } from './rounds.ts'

test('a fault that cannot be ended ends the run at once, while its clients still wait', async () => {
  const cause = new Error('PostgreSQL did not start')
  const fault = { target: {}, name: 'kill PostgreSQL', strike: () => Promise.reject(cause) }
  const options = { seed: 1, orders: 30, clients: 1, faults: 2, random: seededRandom('1') }

  const run = inRounds(
    { ...options, draw: { R: () => fault, O: () => fault, L: () => fault }, countOpen: async () => 0 },
    async (mayOrder) => {
      for (let order = 0; order < 10; order++) await mayOrder()
      await new Promise(() => {})
    },
  )

  await expect(run).rejects.toMatchObject({ message: expect.stringContaining('kill PostgreSQL'), cause })
})
