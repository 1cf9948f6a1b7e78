// Builds dist/ as ES modules and dist/cjs/ as CommonJS. Each has one file for each source file, so the
// entries of a format share their code.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { build } from 'esbuild'
import { entries } from './entries.js'

const read = (file) => readFileSync(file, 'utf8')
const asJson = (value) => `${JSON.stringify(value, null, 2)}\n`

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
}

/** A bundler would leave the SQL files behind, so the module that reads them becomes its result. */
async function embedSql() {
  const { ownSql } = await import('../dist/migrations/own-sql.js')
  write('dist/migrations/own-sql.js', `export const ownSql = ${asJson(ownSql)}`)
}

async function writeCommonJs() {
  const files = readdirSync('dist', { recursive: true })
  const target = { format: 'cjs', platform: 'node', target: 'node20', logLevel: 'error' }
  const { outputFiles } = await build({
    ...target,
    entryPoints: files.filter((file) => file.endsWith('.js')).map((file) => join('dist', file)),
    outdir: 'dist/cjs',
    write: false,
    logOverride: { 'empty-import-meta': 'error' },
  })
  for (const { path, text } of outputFiles) {
    write(path, text.replace('require("typebox/schema")', 'require("../../typebox.cjs")'))
  }

  // TypeBox is an ES module only. Node can require it, and then shares the formats that the application
  // has registered. Jest cannot, and gets a copy of the validator.
  await build({ ...target, entryPoints: ['typebox/schema'], bundle: true, outfile: 'dist/cjs/typebox.js' })
  write('dist/cjs/typebox.license', read('node_modules/typebox/license'))
  // Outside dist/cjs/, so that the `imports` of the package's own manifest make that choice.
  write('dist/typebox.cjs', "module.exports = require('#typebox')\n")
  write('dist/cjs/package.json', asJson({ type: 'commonjs' }))

  for (const file of files.filter((file) => file.endsWith('.d.ts'))) {
    const types = read(join('dist', file))
      // These two have declarations for ES modules only.
      .replace(/^(import type .* from '(?:typebox|postgres)');/gm, `$1 with { 'resolution-mode': 'import' };`)
      // A default import of pg would need the application to have `esModuleInterop`.
      .replace(/^import (type )?pg from/m, 'import $1* as pg from')
    write(join('dist/cjs', file), types)
  }
}

function listEntries() {
  const manifest = JSON.parse(read('package.json'))
  const filesOf = (path) => ({ types: `${path}.d.ts`, default: `${path}.js` })
  const exports = {}
  // For TypeScript's `node10` resolution, which does not read `exports`.
  const subpaths = {}
  for (const [entry, file] of Object.entries(entries)) {
    exports[entry] = { import: filesOf(`./dist/${file}`), require: filesOf(`./dist/cjs/${file}`) }
    if (entry !== '.') subpaths[entry.slice(2)] = [exports[entry].require.types]
  }
  const listed = { ...manifest, exports, typesVersions: { '*': subpaths } }
  if (!isDeepStrictEqual(listed, manifest)) write('package.json', asJson(listed))
}

rmSync('dist', { recursive: true, force: true })
if (spawnSync('tsc', { stdio: 'inherit', shell: true }).status !== 0) process.exit(1)
await embedSql()
await writeCommonJs()
listEntries()
