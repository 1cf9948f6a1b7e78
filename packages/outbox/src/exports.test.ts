import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

// Programs depend on every name here, types included. A snapshot may gain names, but never lose one.
test.each(['index.ts', 'testing.ts', 'admin/index.ts'])('%s keeps its exports', (file) => {
  const source = readFileSync(new URL(file, import.meta.url), 'utf8')
  const names = [...source.matchAll(/^export (?:(?:type )?\{([^}]*)\}|(?:async )?\w+ (\w+))/gm)]
    .flatMap(([, list, single]) => (list ?? single).split(','))
    .map((entry) => entry.trim().split(' ').at(-1))
    .filter(Boolean)
  expect(names.sort()).toMatchSnapshot()
})
