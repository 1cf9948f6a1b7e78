// Commands that results quote, as they are typed.

/** Ids are other people's text. Quoted, one stays a single argument, and never becomes a flag. */
export function commandFor(words: string, id: string): string {
  const word = /^[\w.:@%+/-]+$/.test(id) ? id : `'${id.replaceAll("'", `'\\''`)}'`
  return `tandem ${words} ${id.startsWith('-') ? '-- ' : ''}${word}`
}
