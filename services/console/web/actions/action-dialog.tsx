import type { Actor, ActResult, Table } from '@tandem/outbox/admin'
import {
  type ReactNode,
  type SubmitEvent,
  type SyntheticEvent,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from 'react'
import { type Answer, queries } from '../api.ts'
import { Notice } from '../components/states.tsx'
import { placeName, visible } from '../format.ts'
import { useSetup } from '../setup.ts'
import { type Verb, verbs } from './verbs.ts'

export interface Outcome {
  /** `good` only when all went as the preview said. */
  tone: 'good' | 'warn' | 'bad'
  text: string
  detail?: string | undefined
  refused?: ActResult['refused']
  lost?: LostAnswer
}

/** An action that may or may not have been carried out. */
export interface LostAnswer {
  database: string
  actionId: string
  label: string
  /** How many messages it was to change. */
  count: number | undefined
}

/** `crypto.randomUUID` exists only over HTTPS and on loopback. */
const newActionId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join(
    '',
  )

/** Only a refusal proves that nothing has changed. A database or a proxy may have failed after the commit. */
const isRefusal = (status: number | null) => status !== null && status < 500 && status !== 408

const scrollIntoView = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' })

/** An action that changed nothing is no success. */
export const nothingChanged = (why: string, { note }: Actor): Outcome => ({
  tone: 'warn',
  text: `Nothing was changed: ${why}`,
  detail: note && 'Your note is in the history.',
})

export interface DialogProps<Intent> {
  intent: Intent
  onDone: (outcome: Outcome) => void
  onClose: () => void
}

/** What every action asks: who and why. `run` carries it out, and `tell` words its result. */
export function ActionDialog<Result>(
  props: Omit<DialogProps<unknown>, 'intent'> & {
    verb: Verb
    title: string
    database: string
    /** The table that will change, if it is one of messages. */
    table?: Table
    /** Where it acts, if that is more than `database`. */
    place?: string
    ready?: boolean
    /** Why the action cannot be prepared. */
    error?: string | undefined
    /** How many messages it is to change. */
    count?: number | undefined
    /** It holds work that closing would lose. */
    edited?: boolean
    run: (by: Actor) => Promise<Answer<Result>>
    tell: (result: Result, by: Actor) => Outcome
    children?: ReactNode
  },
) {
  const { ready = true, database, table, count, edited } = props
  const { user } = useSetup()
  const verb = verbs[props.verb]
  const dialog = useRef<HTMLDialogElement>(null)
  const [leaving, setLeaving] = useState(false)
  const [running, setRunning] = useState(false)
  const [failure, setFailure] = useState<string>()
  const error = props.error ?? failure

  const failed = (why: string): Outcome => ({ tone: 'bad', text: `${verb.label} failed: ${why}` })
  const close = () => dialog.current?.close()
  const leave = useEffectEvent(() => (edited ? setLeaving(true) : close()))

  // After Back, the dialog would stand over a page that it does not belong to.
  useEffect(() => {
    const onBack = () => leave()
    dialog.current?.showModal()
    dialog.current?.querySelector<HTMLElement>('textarea, .field input:not([readonly])')?.focus()
    addEventListener('popstate', onBack)
    return () => removeEventListener('popstate', onBack)
  }, [])

  /** A browser lets a page refuse only the first `cancel`, but every key. */
  function askFirst(event: SyntheticEvent) {
    event.preventDefault()
    setLeaving(true)
  }

  async function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault()
    const form = new FormData(event.currentTarget)
    const actionId = newActionId()
    const by = {
      actor: String(form.get('actor')).trim(),
      note: String(form.get('note')).trim() || undefined,
      actionId,
    }
    if (user === null) localStorage.setItem('tandem.actor', by.actor)
    setRunning(true)
    setFailure(undefined)
    const answer = await props.run(by)
    setRunning(false)
    // Once for the request, and once more for what the service makes of it.
    for (const delayMs of [0, 600]) setTimeout(() => queries.invalidateQueries(), delayMs)
    if (answer.ok) props.onDone(props.tell(answer.data, by))
    else if (!isRefusal(answer.status)) {
      const lost = { database, actionId, label: verb.label, count }
      const detail = answer.error.replace(/\.?$/, '.')
      props.onDone({ tone: 'warn', text: `The outcome of ${verb.label} is unknown`, detail, lost })
    } else if (dialog.current?.open) return setFailure(answer.error)
    else props.onDone(failed(answer.error))
    close()
  }

  return (
    <dialog
      ref={dialog}
      aria-labelledby="confirm-title"
      onCancel={(event) => (running ? event.preventDefault() : edited && askFirst(event))}
      onClose={() => {
        if (failure) props.onDone(failed(failure))
        props.onClose()
      }}
      onKeyDown={(event) => {
        // The Enter that opened the dialog may still be down.
        if (event.repeat && event.key === 'Enter') event.preventDefault()
        if (event.key === 'Escape' && edited && !running) askFirst(event)
      }}
    >
      <form className="stack" onSubmit={submit} onInput={() => setFailure(undefined)}>
        <div aria-live="polite">
          <h2 id="confirm-title">{visible(props.title)}</h2>
          <p>In {props.place ?? (table ? placeName(database, table) : `the ${database} database`)}.</p>
          <p className="muted">
            {verb.effect}{' '}
            {verb.final && (
              <strong className="toned" data-tone="bad">
                This is final.
              </strong>
            )}
          </p>
        </div>
        {props.children}
        <label className="field">
          Your name
          <input
            name="actor"
            readOnly={user !== null}
            required
            pattern=".*\S.*"
            maxLength={200}
            defaultValue={user ?? localStorage.getItem('tandem.actor') ?? ''}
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
            <Notice tone="bad" title={error} />
          </div>
        )}
        {leaving && (
          <div role="alert" ref={scrollIntoView}>
            <Notice tone="warn" title="Drop your edit?">
              <div className="row">
                <button type="button" className="button" onClick={() => setLeaving(false)}>
                  Keep editing
                </button>
                <button type="button" className="button" onClick={close}>
                  Drop it
                </button>
              </div>
            </Notice>
          </div>
        )}
        <footer className="row">
          <button type="button" className="button" disabled={running} onClick={close}>
            Cancel
          </button>
          <button
            type="submit"
            className="button"
            data-tone={verb.final || verb.grave ? 'bad' : 'info'}
            disabled={!ready || running}
          >
            {running ? 'Working…' : verb.label}
          </button>
        </footer>
      </form>
    </dialog>
  )
}
