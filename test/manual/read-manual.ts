// CONTRIBUTING.md says how a page marks what these tests check.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT } from '../support/checkout.ts'

export const read = (file: string) => readFileSync(join(CHECKOUT, file), 'utf8').replaceAll('\r\n', '\n')

export const DOCS = readdirSync(join(CHECKOUT, 'docs')).flatMap((name) =>
  name.endsWith('.md') ? `docs/${name}` : [],
)
const BESIDE_CODE = [
  'examples/checkout/README.md',
  'packages/outbox/sql/README.md',
  'packages/outbox/src/README.md',
  'packages/outbox/src/stream/README.md',
  'packages/shop/README.md',
  'test/bench/checks.md',
  'test/bench/wide/README.md',
  'test/chaos/README.md',
]
export const PAGES = ['README.md', 'CONTRIBUTING.md', ...DOCS, ...BESIDE_CODE]

const FENCED = /^(?:<!-- (\S+) -->\n)?```(\w*) ?(.*)\n([\s\S]*?)^```$(?:\n\n```text\n([\s\S]*?)^```$)?/gm

export const proseOf = (page: string) => read(page).replace(FENCED, '')

/** Every code block. `source` is the file that it quotes, and `output` the text block right after it. */
export const BLOCKS = PAGES.flatMap((page) =>
  [...read(page).matchAll(FENCED)].map(
    ({ 1: source, 2: language, 3: claim, 4: code, 5: output, index, input }) => ({
      where: `${page}:${input.slice(0, index).split('\n').length}`,
      source,
      language,
      claim,
      code,
      output,
    }),
  ),
)

/** The library's entries, by the names that users import. */
export const ENTRIES = Object.entries<{ import: { types: string } }>(
  JSON.parse(read('packages/outbox/package.json')).exports,
).map(([path, files]) => {
  const declared = read(join('packages/outbox', files.import.types))
  const listed = [...declared.matchAll(/^export (type )?\{(.*?)\}/gms)].flatMap(([, type = '', list]) =>
    list.split(',').map((name) => `${type}${name.trim()}`),
  )
  const own = [
    ...declared.matchAll(/^export (?:declare )?(interface|type|function|class|const) (\w+)/gm),
  ].map(([, kind, name]) => (kind === 'interface' || kind === 'type' ? `type ${name}` : name))
  const all = [...new Set([...listed, ...own])].filter((name) => /\w$/.test(name))
  return {
    name: join('@tandem/outbox', path),
    values: all.filter((name) => !name.startsWith('type ')),
    types: all.flatMap((name) => /^type (\w+)/.exec(name)?.[1] ?? []),
  }
})
