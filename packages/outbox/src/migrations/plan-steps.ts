/** A part of a migration that succeeds or fails as one. */
export interface MigrationStep {
  statements: string[]
  /** How many of the file's statements have run once this step has. */
  end: number
  /** `joined` shares the open transaction. `own` is the file's BEGIN block. `bare` runs in no transaction. */
  kind: 'joined' | 'own' | 'bare'
  /** What follows may depend on this having been committed. */
  commits: boolean
}

const BEGINS = /^(begin|start\s+transaction)\b/i
const COMMITS = /^(commit|end)\b/i
const ROLLS_BACK = /^(rollback|abort)\b(?!.*\bto\b)/is
// Wherever it stands, since it is often wrapped in a DO block.
const ADDS_ENUM_VALUE = /\balter\s+type\b[^;]*\badd\s+value\b/i
const REFUSES_TRANSACTION = [
  /^(create\s+(unique\s+)?|drop\s+)index\s+concurrently\b/i,
  /^alter\s+table\b.*\bdetach\s+partition\b.*\bconcurrently$/is,
  /^(vacuum|reindex|cluster|alter\s+system|(create|drop)\s+(database|tablespace|subscription))\b/i,
]

/** Cuts a migration only where it asks for a commit, or PostgreSQL needs one. Most are one step. */
export function planSteps(statements: string[], done: number): MigrationStep[] {
  const steps: MigrationStep[] = []
  let open: MigrationStep | undefined
  const start = (kind: MigrationStep['kind']) => {
    const step: MigrationStep = { statements: [], end: done, kind, commits: kind !== 'joined' }
    steps.push(step)
    return step
  }
  for (const statement of statements.slice(done)) {
    done++
    const inBlock = open?.kind === 'own'
    if (!inBlock && REFUSES_TRANSACTION.some((pattern) => pattern.test(statement))) {
      start('bare').statements.push(statement)
      open = undefined
      continue
    }
    const ends = COMMITS.test(statement) || ROLLS_BACK.test(statement)
    open = !inBlock && BEGINS.test(statement) ? start('own') : (open ?? start('joined'))
    // The runner commits, so that the record of a step is in the step's transaction.
    if (!COMMITS.test(statement)) open.statements.push(statement)
    open.end = done
    // Or it would undo the migrations before it, too.
    if (ROLLS_BACK.test(statement)) open.kind = 'own'
    if (ends || (!inBlock && ADDS_ENUM_VALUE.test(statement))) {
      open.commits = true
      open = undefined
    }
  }
  if (steps.length === 0) start('joined')
  return steps
}
