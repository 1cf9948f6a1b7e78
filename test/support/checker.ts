// The judge of every fault test. It imports nothing, and knows only what senders were told and what happened.

/** A message whose sender was told that it is stored. */
export interface Accepted {
  id: string
  key: string
  /** It took its place in its key's order between these two moments of the senders' clock. */
  sentAt: number
  answeredAt: number
  /** What the test arranged for it. Faults must not change that. */
  fate: 'applied' | 'compensated' | 'parked'
}

export interface History {
  accepted: Accepted[]
  /** A message id for every effect found, in the order in which each key's effects were made. */
  applied: string[]
  compensated: string[]
  /** Stopped where an operator sees them. */
  parked: string[]
  /** Whatever is still in a queue, or waits in a table although its fate is not to be parked. */
  unfinished: string[]
  /** Contradictions in the application's own data. */
  contradictions: string[]
}

export type Violations = ReturnType<typeof findViolations>

export function findViolations(history: History) {
  const accepted = new Map(history.accepted.map((message) => [message.id, message]))
  const applied = new Set(history.applied)
  const compensated = new Set(history.compensated)
  const parked = new Set(history.parked)
  const isAccountedFor = ({ id, fate }: Accepted) =>
    applied.has(id) || compensated.has(id) || (fate === 'parked' && parked.has(id))

  return {
    lost: history.accepted.filter((message) => !isAccountedFor(message)).map(({ id }) => id),
    'applied twice': [...repeatsIn(history.applied), ...repeatsIn(history.compensated)],
    'out of order': overtaken([...applied].flatMap((id) => accepted.get(id) ?? [])),
    'both applied and compensated': [...compensated].filter((id) => applied.has(id)),
    'wrongly compensated': [...compensated].filter((id) => accepted.get(id)?.fate !== 'compensated'),
    'left unacknowledged': history.unfinished,
    inconsistent: [
      ...[...applied]
        .filter((id) => accepted.get(id)?.fate !== 'applied')
        .map((id) => `${id} should not have been applied`),
      ...history.contradictions,
    ],
  }
}

function repeatsIn(ids: string[]): string[] {
  const seen = new Set<string>()
  return ids.filter((id) => seen.has(id) || !seen.add(id))
}

/** Messages that were answered before another of their key was even sent, and yet were applied after it. */
function overtaken(inOrderOfEffect: Accepted[]): string[] {
  const latestSent = new Map<string, number>()
  return inOrderOfEffect.flatMap(({ id, key, sentAt, answeredAt }) => {
    const latest = latestSent.get(key) ?? -Infinity
    latestSent.set(key, Math.max(latest, sentAt))
    return answeredAt < latest ? [id] : []
  })
}

export const isClean = (violations: Violations) =>
  Object.values(violations).every((found) => found.length === 0)

/** A line for each count, with a few examples. */
export function formatViolations(violations: Violations): string {
  return Object.entries(violations)
    .map(([name, found]) =>
      `${name.padEnd(30)}${`${found.length}`.padStart(7)}  ${found.slice(0, 3).join('; ')}`.trimEnd(),
    )
    .join('\n')
}

export function assertClean(violations: Violations): void {
  if (!isClean(violations)) throw new Error(`The guarantees were broken:\n${formatViolations(violations)}`)
}
