const WORD = /[^\s,:;()[\]{}<>'"`=]*[^\s,:;()[\]{}<>'"`=.!?]/g

/**
 * An error without the key and the values of its message, so that people see "account # is locked" as one cause and
 * not as one for each user. Nothing is ever decided by it.
 */
export function causeOf(error: string, own: unknown): string {
  const values = new Set<string>()
  // Without recursion, since a payload may be nested deeper than the stack.
  const pending = [own]
  for (const value of pending) {
    if (typeof value === 'string' || typeof value === 'number') values.add(`${value}`)
    else if (typeof value === 'object' && value !== null)
      for (const inner of Object.values(value)) pending.push(inner)
  }
  const isPhrase = (value: string) => error.includes(value) && (value.match(WORD)?.length ?? 0) > 1
  return [...values]
    .filter(isPhrase)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, phrase) => rest.replaceAll(phrase, '#'), error)
    .replace(WORD, (word) => (values.has(word) ? '#' : word))
}
