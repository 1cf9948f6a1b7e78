import type { ActionOf, ActResult, Filter, Table } from '@tandem/outbox/admin'
import { type SubmitEvent, useEffect, useRef, useState } from 'react'
import { type Answer, databasePath, queries, request } from '../api.ts'
import { Notice } from '../components/states.tsx'
import { plural } from '../format.ts'
import { verbs } from './verbs.ts'

export type Intent = { database: string; onDone?: () => void } & (
  | { verb: ActionOf<Table>; table: Table; filter: Filter }
  | { verb: 'pause' | 'resume'; subscription: string }
)

export interface Outcome {
  text: string
  /** Empty when all went as the count said. */
  refused: ActResult['refused']
}

const pathOf = (intent: Intent) =>
  databasePath(intent.database, 'table' in intent ? `${intent.table}/${intent.verb}` : intent.verb)

export function ConfirmDialog(props: {
  intent: Intent
  onDone: (outcome: Outcome) => void
  onClose: () => void
}) {
  const { intent } = props
  const verb = verbs[intent.verb]
  const dialog = useRef<HTMLDialogElement>(null)
  const [count, setCount] = useState<Answer<ActResult>>()
  const [running, setRunning] = useState(false)
  const [failure, setFailure] = useState<string>()

  useEffect(() => {
    dialog.current?.showModal()
    if (!('table' in intent)) return
    request<ActResult>(pathOf(intent), { filter: intent.filter, actor: 'console', dryRun: true }).then(
      setCount,
    )
  }, [intent])

  const counted = count?.ok ? count.data : undefined
  const ready = 'subscription' in intent || Boolean(counted?.changed)
  const object =
    'subscription' in intent ? intent.subscription : counted && plural(counted.changed, 'message')
  const error = failure ?? (count?.ok === false ? count.error : undefined)

  async function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault()
    const form = new FormData(event.currentTarget)
    const by = { actor: String(form.get('actor')).trim(), note: String(form.get('note')).trim() || undefined }
    localStorage.setItem('tandem.actor', by.actor)
    setRunning(true)
    const answer = await request<ActResult | { changed: boolean }>(
      pathOf(intent),
      // `through` leaves out whatever was written after the count that the operator agreed to.
      'table' in intent
        ? { ...by, filter: { ...intent.filter, through: counted?.through } }
        : { ...by, subscription: intent.subscription },
    )
    setRunning(false)
    // Once for the request, and once more for what the service makes of it.
    for (const delayMs of [0, 600]) setTimeout(() => queries.invalidateQueries(), delayMs)
    if (!answer.ok) return setFailure(answer.error)
    props.onDone(
      'refused' in answer.data
        ? {
            text: `${verb.done} ${plural(answer.data.changed, 'message')}`,
            refused: answer.data.changed === counted?.changed ? [] : answer.data.refused,
          }
        : { text: `${verb.done} ${object}`, refused: [] },
    )
    intent.onDone?.()
    dialog.current?.close()
  }

  return (
    <dialog
      ref={dialog}
      aria-labelledby="confirm-title"
      onCancel={(event) => running && event.preventDefault()}
      onClose={props.onClose}
    >
      <form className="stack" onSubmit={submit}>
        <div aria-live="polite">
          <h2 id="confirm-title">{object ? `${verb.label} ${object}?` : count ? verb.label : 'Counting…'}</h2>
          <p className="muted">{verb.effect}</p>
        </div>
        {counted?.matched === 0 && <Notice tone="plain" title="No message matches any more" />}
        {counted && counted.refused.length > 0 && (
          <Notice tone="warn" title="Left as they are">
            <Refusals refused={counted.refused} />
          </Notice>
        )}
        <label className="field">
          Your name
          <input
            name="actor"
            required
            pattern=".*\S.*"
            maxLength={200}
            defaultValue={localStorage.getItem('tandem.actor') ?? ''}
          />
        </label>
        <label className="field">
          Note (optional)
          <input
            name="note"
            maxLength={2000}
            autoComplete="off"
            placeholder="Kept in the history and the timeline"
          />
        </label>
        {error && (
          <div role="alert">
            <Notice tone="bad" title={error}>
              {failure && 'Some of it may have been carried out. The history tells.'}
            </Notice>
          </div>
        )}
        <footer className="row">
          <button type="button" className="button" disabled={running} onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button
            type="submit"
            className="button"
            data-tone={verb.final ? 'bad' : 'info'}
            disabled={!ready || running}
          >
            {running ? 'Working…' : verb.label}
          </button>
        </footer>
      </form>
    </dialog>
  )
}

export function Refusals({ refused }: Pick<ActResult, 'refused'>) {
  return refused.map(({ reason, count }) => (
    <p key={reason}>
      {plural(count, 'message')}: {reason}
    </p>
  ))
}
