import { type ReactNode, type SyntheticEvent, useEffect, useRef, useState } from 'react'
import { useLocation } from 'wouter'
import { capitalize, spelt, unspelt } from '../format.ts'
import type { Query } from '../urls.ts'
import { Notice } from './states.tsx'

const times = { since: 'Since', until: 'Until' }

/** A `datetime-local` field has no zone, while a shared URL must mean the same moment everywhere. */
function toLocalField(iso = '') {
  const time = new Date(iso)
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16) ?? ''
}

/**
 * Text fields with these labels, and two times. Leaving a field applies it, so every tab and link keeps its text.
 * The `children` are what matches. They give way while a field shows something that cannot be applied.
 */
export function FilterForm(props: {
  fields: Query
  filter: Query
  urlWith: (change: Query) => string
  children: ReactNode
}) {
  const { fields, filter, urlWith } = props
  const [unfinished, setUnfinished] = useState<string>()
  const [, navigate] = useLocation()
  const url = urlWith({})

  function apply(event: SyntheticEvent<HTMLFormElement>) {
    event.preventDefault()
    const inputs = [...event.currentTarget.querySelectorAll('input')]
    // A date without a time has no value, as if its field were empty.
    const bad = inputs.find(({ validity }) => !validity.valid)
    setUnfinished(bad?.name)
    if (bad) return
    // Only what was typed in. A field cannot hold all that a link may have put in the URL, such as seconds.
    const typed = inputs
      .filter(({ value, defaultValue }) => value !== defaultValue)
      .map(({ name, value }) => [
        name,
        name in times && value ? new Date(value).toISOString() : unspelt(value),
      ])
    const next = urlWith(Object.fromEntries(typed))
    if (next !== url) navigate(next)
  }

  // The fields follow the URL without being replaced, which would take the focus away.
  const form = useRef<HTMLFormElement>(null)
  useEffect(() => void (url && form.current?.reset()), [url])
  return (
    <>
      <form
        ref={form}
        className="filters"
        noValidate
        onSubmit={apply}
        onBlur={apply}
        onReset={() => setUnfinished(undefined)}
        aria-label="Filters"
      >
        {Object.entries(fields).map(([name, label]) => (
          <input
            key={name}
            name={name}
            defaultValue={spelt(filter[name] ?? '')}
            aria-label={label}
            placeholder={label}
            spellCheck={false}
          />
        ))}
        {Object.entries(times).map(([name, label]) => (
          <label key={name} className="row muted">
            {label}
            <input
              name={name}
              type="datetime-local"
              max="9999-01-01T00:00"
              defaultValue={toLocalField(filter[name])}
            />
          </label>
        ))}
        <button type="submit" className="button">
          Filter
        </button>
      </form>
      {unfinished ? (
        <div role="alert">
          <Notice
            tone="warn"
            title={`${capitalize(unfinished)} needs both a date and a time`}
            aside={
              <button type="button" className="button" onClick={() => form.current?.reset()}>
                Undo it
              </button>
            }
          />
        </div>
      ) : (
        props.children
      )}
    </>
  )
}
