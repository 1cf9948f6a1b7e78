import { findFields, maskOf, replaceFields } from '../../message/sensitive.ts'
import { invalid } from '../check-input.ts'

const MASKS = /"\[hidden[^"\\]{0,20}\]"/g
const CHANGED = '"[hidden, changed]"'

const countMasks = (json: string) => json.match(MASKS)?.length ?? 0

/**
 * An operator edits a payload as it was shown, so each mask that is still in it stands for the stored value.
 * Gives the `payload` to store, and both sides as the record may show them. The texts are as PostgreSQL writes them.
 */
export function keepHidden(stored: string, edited: string, paths: string[]) {
  if (paths.length === 0) return { payload: edited, before: stored, after: edited }
  const olds = findFields(stored, paths)
  const masked = olds.map((field, n) => ({ ...field, mask: maskOf(field, n) }))
  const byPlace = new Map(masked.map((old) => [JSON.stringify(old.place), old]))
  const byNumber = new Map(masked.filter(({ mask }) => /\d/.test(mask)).map((old) => [old.mask, old]))

  const fields = findFields(edited, paths)
  const kept = fields.map(({ json, place }) => {
    const old = byPlace.get(JSON.stringify(place))
    return byNumber.get(json) ?? (json === old?.mask || json === old?.json ? old : undefined)
  })
  const payload = replaceFields(edited, fields, ({ json }, n) => kept[n]?.json ?? json)
  // It would be stored as it stands. And to put the value there would reveal it, with no record.
  if (countMasks(payload) > countMasks(stored))
    invalid('The payload has [hidden] in a field where nothing is hidden. Give that field its value')
  return {
    payload,
    before: replaceFields(stored, olds, maskOf),
    after: replaceFields(edited, fields, (_, n) => kept[n]?.mask ?? CHANGED),
  }
}
