import { exec } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { CHECKOUT, CLI, createStackHome, PATIENTLY } from '../support/up-process.ts'

const read = (file) => readFileSync(join(CHECKOUT, file), 'utf8')
const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(CHECKOUT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
]

test("the README's commands do what it says", async () => {
  const { home, port, up } = await createStackHome()
  await up()
  const env = { ...process.env, TANDEM_HOME: home }
  const [earn, user, overspend, orders, demo, status, ...untested] = read('README.md')
    .match(/^(curl|npx -y pnpm@12 tandem) .*$/gm)
    .map((line) =>
      line
        .replace(/localhost:300(\d)/, (_, offset) => `localhost:${port + Number(offset)}`)
        .replace('npx -y pnpm@12 tandem', `'${process.execPath}' '${CLI}'`),
    )
    .map((command) => async () => (await promisify(exec)(command, { env })).stdout)
  const json = (command) => async () => JSON.parse(await command())

  expect(await json(earn)()).toMatchObject({ status: 'placed' })
  await expect.poll(json(user), PATIENTLY).toMatchObject({ balance: 15 })
  await overspend()
  await expect
    .poll(json(orders), PATIENTLY)
    .toMatchObject({ items: [{ status: 'cancelled', cancelReason: 'insufficient_points' }] })
  expect(await demo()).toMatch(/compensated/)
  expect(await status()).toMatch(/points/)
  expect(untested).toEqual([])
})

test("the tutorial's code is the code that the tests run", () => {
  const excerpts = [...read('docs/library.md').matchAll(/<!-- (\S+) -->\n```ts\n(.*?)```/gs)]
  const unindented = (code) => code.replace(/^ +/gm, '')
  expect(excerpts).toHaveLength(read('docs/library.md').match(/```ts/g).length)
  for (const [, file, code] of excerpts) expect(unindented(read(file)), file).toContain(unindented(code))
})

test('every link within the manual leads to a file, and to a heading if it names one', () => {
  const anchors = (file) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page
      return existsSync(join(CHECKOUT, file)) && (!anchor || anchors(file).includes(anchor))
        ? []
        : `${page}: ${link}`
    }),
  )
  expect(broken).toEqual([])
})
