import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'

const read = (folder, ending) =>
  readdirSync(new URL(folder, import.meta.url), { recursive: true })
    .filter((file) => file.endsWith(ending) && !file.endsWith('.test.ts'))
    .map((file) => [file, readFileSync(join(fileURLToPath(new URL(folder, import.meta.url)), file), 'utf8')])

test.each(['inbox', 'held'])('only its own folder changes the tables of %s', (table) => {
  const writers = read('..', '.ts').filter(([, text]) =>
    new RegExp(`(update|into) tandem.${table}`).test(text),
  )
  expect([...new Set(writers.map(([file]) => dirname(file)))]).toEqual([table])
})
