import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { CHECKOUT } from '../support/checkout.ts'
import { BLOCKS, DOCS, ENTRIES, PAGES, proseOf, read } from './read-manual.ts'

const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([link, path, anchor]) => ({
    where: `${page}: ${link}`,
    file: path ? join(dirname(page), path) : page,
    anchor,
  }))

test('every relative link leads to a file, and to a heading if it names one', () => {
  const broken = PAGES.flatMap(linksOf).filter(
    ({ file, anchor }) => !existsSync(join(CHECKOUT, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  )
  expect(broken.map(({ where }) => where)).toEqual([])
})

test("the README's index has every page", () => {
  const [, index] = read('README.md').split('\n## Manual\n')
  const indexed = [...index.matchAll(/\]\((docs\/.*?)\)/g)].map(([, page]) => page)
  expect(indexed.toSorted()).toEqual(DOCS)
})

test('a block that quotes a file says what the file says', () => {
  const unindented = (code) => code.replace(/^ +/gm, '')
  const quotes = BLOCKS.filter(({ source }) => source)
  expect(quotes.length).toBeGreaterThan(10)
  for (const { where, source, code } of quotes)
    expect.soft(unindented(read(source)), where).toContain(unindented(code))
})

test('the README has the first example whole, which is short and runs as JavaScript too', () => {
  const hello = read('examples/hello/hello.ts')
  expect(read('README.md')).toContain(hello)
  expect(hello.match(/^.+/gm).length).toBeLessThanOrEqual(17)
  const check = spawnSync(process.execPath, ['--input-type=module', '--check'], { input: hello })
  expect(check.status, `${check.stderr}`).toBe(0)
})

test('the tutorial has every source file of its example whole', () => {
  const folder = 'examples/transfer/src'
  const files = readdirSync(join(CHECKOUT, folder)).filter((name) => name.endsWith('.ts'))
  expect(files).toContain('main.ts')
  for (const name of files) expect.soft(read('docs/tutorial.md'), name).toContain(read(`${folder}/${name}`))
})

test('a block imports only what the library exports', () => {
  for (const { where, code } of BLOCKS) {
    for (const [, list, from] of code.matchAll(/import (?:type )?\{([^}]*)\} from '(@tandem\/outbox.*)'/g)) {
      const { values = [], types = [] } = ENTRIES.find(({ name }) => name === from) ?? {}
      const unknown = list.match(/\b(?!type\b)\w+/g).filter((name) => ![...values, ...types].includes(name))
      expect.soft(unknown, where).toEqual([])
    }
  }
})

test('a JSON block is JSON', () => {
  for (const { where, code } of BLOCKS.filter(({ language }) => language === 'json'))
    expect.soft(() => JSON.parse(code), where).not.toThrow()
})

test('a misspelt claim does not excuse a block from being run', () => {
  for (const { where, claim } of BLOCKS) expect.soft(['', 'run', 'run repeat'], where).toContain(claim)
})
