import { createRequire } from 'node:module'
import { expect, test } from 'vitest'
import library from '../../packages/outbox/package.json' with { type: 'json' }
import oldest from './package.json' with { type: 'json' }

test('these are the oldest versions that the library accepts', () => {
  const ranges = Object.entries({ ...library.peerDependencies, pg: library.dependencies.pg })
  const lowest = ranges.map(([name, range]) => [name, /\d[\d.]+/.exec(range)[0]])
  expect(oldest.devDependencies).toMatchObject(Object.fromEntries(lowest))
})

test('the library is given them too', async () => {
  const { default: pg } = await import('pg')
  const { createPool } = await import('@tandem/outbox')
  expect(pg.Pool).toBe(createRequire(import.meta.url)('pg').Pool)
  expect(Object.getPrototypeOf(createPool('postgres://localhost/unused').constructor)).toBe(pg.Pool)
})
