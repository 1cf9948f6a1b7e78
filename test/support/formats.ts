import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { queryOnce } from './database.ts'

const FOLDER = new URL('../formats/', import.meta.url)
const TIME = /\d{4}-\d\d-\d\d[ T][\d:.]+(\+00(:00)?|Z)/g

/** The releases whose stored format is recorded. */
export const FORMATS = readdirSync(FOLDER, { withFileTypes: true }).flatMap((entry) =>
  entry.isDirectory() ? entry.name : [],
)

/** A recording, with its times moved as if it were `ageMs` old. Otherwise its messages would be too old to apply. */
export function openFormat(release, ageMs = 0) {
  const has = (file) => existsSync(new URL(`${release}/${file}`, FOLDER))
  const readAsItIs = (file) => readFileSync(new URL(`${release}/${file}`, FOLDER), 'utf8')
  const shiftMs = Date.now() - ageMs - Date.parse(JSON.parse(readAsItIs('queued.txt')).time)
  const read = (file) =>
    readAsItIs(file).replace(TIME, (time) => new Date(Date.parse(time) + shiftMs).toISOString())
  /** Fills an empty database with the recorded `orders`, `points` or `app`. */
  const restore = (name, url) =>
    queryOnce(url, (has('tandem.sql') ? read('tandem.sql') : '') + read(`${name}.sql`))
  return { has, read, restore }
}
