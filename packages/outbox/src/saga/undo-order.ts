// No undo may overtake its command. A command that has had no reply may still be on its way, and under the same key
// its undo stays behind it. A step may have sent commands under many keys, and only its own code knows which undo
// belongs to which.

import type { Sent } from './step-context.ts'
import type { Command } from './store.ts'

/** Gives the key for an undo, whose event may have one of its own. Undefined leaves it the saga's id. */
export type KeyOf = (own: string | null | undefined) => string | null | undefined

/**
 * How to key a step's undos, or undefined if they must wait for more replies. `open` are those of its `commands`
 * that may yet be applied, and `rehearse` says what the undo would send.
 */
export async function keysForUndo(
  commands: Command[],
  open: Command[],
  rehearse: () => Promise<Sent[]>,
): Promise<KeyOf | undefined> {
  const [first] = open
  if (!first) return (own) => own
  const keys = new Set(commands.map(({ key }) => key))
  if (keys.size === 1) return () => first.key

  const undos = await rehearse()
  const undoKeys = new Set(undos.map(({ key }) => key))
  const uncovered = open.filter(({ key }) => !undoKeys.has(key))
  const perItem = typesWithSeveralKeys(commands)
  if (undos.length > 0 && uncovered.some(({ type }) => perItem.has(type))) return undefined
  if (undos.length === 1) return () => first.key
  return (own) => (own != null && keys.has(own) ? own : (uncovered[0] ?? first).key)
}

function typesWithSeveralKeys(commands: Command[]): Set<string> {
  const lastKeys = new Map(commands.map(({ type, key }) => [type, key]))
  return new Set(commands.flatMap(({ type, key }) => (key === lastKeys.get(type) ? [] : type)))
}
