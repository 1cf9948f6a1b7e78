import type { EraseResult } from '@tandem/outbox/admin'
import { useEffect, useState } from 'react'
import { type Answer, request } from '../api.ts'
import { Notice } from '../components/states.tsx'
import { plural, visible } from '../format.ts'
import { ActionDialog, type DialogProps, type Outcome } from './action-dialog.tsx'

export interface EraseIntent {
  /** Any of them. An erasure works on all. */
  database: string
  erasing: string
}

const NAMED_UNFINISHED = 5

const rowsIn = ({ databases }: EraseResult) =>
  databases
    .map(
      ({ database, outbox, held, inbox, sagas }) =>
        `${plural(outbox + held + inbox + sagas, 'row')} in ${database}`,
    )
    .join(', ')

const missedBy = ({ unreachable }: EraseResult) => unreachable.map(({ database }) => database).join(' and ')

const tell = (result: EraseResult): Outcome =>
  result.unreachable.length === 0
    ? { tone: 'good', text: `Erased ${rowsIn(result)}` }
    : {
        tone: 'warn',
        text: `Not erased in ${missedBy(result)}. Repeat this later`,
        detail: result.unreachable[0]?.error,
      }

/** A dry run comes first, which counts the rows and names what stands in the way. */
export function EraseDialog({ intent: { database, erasing: key }, ...handlers }: DialogProps<EraseIntent>) {
  const [trial, setTrial] = useState<Answer<EraseResult>>()
  useEffect(() => {
    request<EraseResult>('/erase', { key, actor: 'console', dryRun: true }).then(setTrial)
  }, [key])
  const found = trial?.ok ? trial.data : undefined

  return (
    <ActionDialog
      verb="erase"
      title={`Erase the key ${key}?`}
      database={database}
      place="every database of this console"
      ready={found !== undefined && found.databases.length > 0 && found.unfinished.length === 0}
      error={trial?.ok === false ? trial.error : undefined}
      run={(by) => request<EraseResult>('/erase', { ...by, key })}
      tell={tell}
      {...handlers}
    >
      {found && <Preview {...found} />}
    </ActionDialog>
  )
}

function Preview(found: EraseResult) {
  const { databases, unfinished, unreachable } = found
  if (unfinished.length > 0) {
    return (
      <Notice tone="bad" title="These must first finish, or be discarded or rolled back">
        {unfinished.slice(0, NAMED_UNFINISHED).map(({ database, table, type, id, state }) => (
          <p key={`${database} ${table} ${id} ${state}`}>
            {visible(`${database}: ${type} ${id} is ${state}`)}
          </p>
        ))}
        {unfinished.length > NAMED_UNFINISHED && <p>And more.</p>}
      </Notice>
    )
  }
  return (
    <>
      {databases.length > 0 && <Notice tone="warn" title={`This erases ${rowsIn(found)}`} />}
      {unreachable.length > 0 && (
        <Notice tone="bad" title={`${missedBy(found)} cannot be reached, and will be left out`} />
      )}
    </>
  )
}
