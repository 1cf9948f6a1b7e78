import { createHash } from 'node:crypto'

export type Random = ReturnType<typeof seededRandom>

/** The same name gives the same draws, so each actor of a run has a sequence of its own. */
export function seededRandom(name: string) {
  let draws = 0
  const fraction = () => createHash('sha256').update(`${name} ${draws++}`).digest().readUInt32BE() / 2 ** 32
  const between = (min: number, max: number) => min + Math.floor(fraction() * (max - min + 1))
  return {
    between,
    chance: (probability: number) => fraction() < probability,
    pick: <T>(choices: readonly T[]) => choices[between(0, choices.length - 1)] as T,
  }
}
