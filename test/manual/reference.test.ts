import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { CHECKOUT } from '../support/checkout.ts'
import { DOCS, ENTRIES, read } from './read-manual.ts'

/** Each table under `<!-- keys of TYPE -->`, with the names in its first column. */
const TABLES = DOCS.flatMap((page) => [
  ...read(page).matchAll(/^<!-- keys of (.*) -->\n.*\n.*\n((?:\|.*\n)+)/gm),
]).map(([, type, rows]) => ({
  type,
  keys: rows
    .split('\n')
    .flatMap((row) => [...(row.split('|')[1] ?? '').matchAll(/`(\w+).*?`/g)].map(([, key]) => key)),
}))
const mentions = (text, name) => new RegExp(`\\b${name}\\b`).test(text)

test('the reference, or a page that it points to, names every function, class and constant of every entry', () => {
  const pages = ['reference', 'admin', 'databases', 'monitoring', 'nestjs']
  const code = pages.flatMap((name) => read(`docs/${name}.md`).match(/```[^`]*```|`.*?`/g)).join(' ')
  expect(ENTRIES.flatMap(({ values }) => values).filter((name) => !mentions(code, name))).toEqual([])
})

test('every type of options has a table', () => {
  // Its keys are in the table of EnqueueOptions, which extends it.
  const tabled = ['MessageOptions', ...TABLES.map(({ type }) => type.replace(/keyof \w+/g, ''))].join(' ')
  const options = ENTRIES.flatMap(({ types }) => types).filter((name) => name.endsWith('Options'))
  expect(options.filter((name) => !mentions(tabled, name))).toEqual([])
})

test('each table has exactly the keys of its type', () => {
  const names = new Set(TABLES.flatMap(({ type }) => type.match(/\w+/g)))
  // A name that two entries export comes from the first.
  const imports = ENTRIES.map(
    ({ name, values, types }) =>
      `import type { ${[...values, ...types].filter((one) => names.delete(one))} } from '${name}'`,
  )
  const checks = TABLES.map(
    ({ type, keys }, at) =>
      `const _${at}: Record<keyof (${type}), 1> = { ${keys.map((key) => `${key}: 1`)} }`,
  )
  const folder = mkdtempSync(join(CHECKOUT, 'test/node_modules/.reference-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'tables.mts'), [...imports, ...checks].join('\n'))

  const flags = [
    '--ignoreConfig',
    '--noEmit',
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--types',
    'node',
  ]
  const tsc = spawnSync(join(CHECKOUT, 'node_modules/.bin/tsc'), [...flags, 'tables.mts'], { cwd: folder })
  expect(`${tsc.stdout}${tsc.stderr}`).toBe('')
  expect(tsc.status).toBe(0)
})
