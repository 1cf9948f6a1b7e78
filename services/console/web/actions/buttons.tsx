import type { ActionOf, Filter, Table } from '@tandem/outbox/admin'
import { Pause, Play } from 'lucide-react'
import { use } from 'react'
import { ConfirmContext } from './action-provider.tsx'
import { verbs } from './verbs.ts'

/** A button for each action on the messages that `filter` selects. */
export function ActionButtons(props: {
  database: string
  table: Table
  filter: Filter
  actions: readonly ActionOf<Table>[]
  onDone?: () => void
}) {
  const { actions, ...target } = props
  const confirm = use(ConfirmContext)
  return actions.map((verb) => (
    <button key={verb} type="button" className="button" onClick={() => confirm({ ...target, verb })}>
      {verbs[verb].label}
    </button>
  ))
}

export function PauseButton(props: { database: string; name: string; paused: boolean }) {
  const { database, name, paused } = props
  const confirm = use(ConfirmContext)
  const verb = paused ? 'resume' : 'pause'
  return (
    <button
      type="button"
      className={paused ? 'button' : 'button quiet'}
      aria-label={`${verbs[verb].label} ${name}`}
      onClick={() => confirm({ database, verb, subscription: name })}
    >
      {paused ? <Play size={14} /> : <Pause size={14} />}
      {verbs[verb].label}
    </button>
  )
}
