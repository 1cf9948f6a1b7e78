import type { ActedBy } from '@tandem/outbox/admin'
import { useEffect, useReducer } from 'react'
import { formatDuration, spelt, visible } from '../format.ts'

const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' })

/** Other people's text, with its line breaks. A long one scrolls. */
export function TextBlock({ children }: { children: string }) {
  return <pre className="text-block">{visible(children)}</pre>
}

export function ErrorText({ children }: { children: string }) {
  return <code className="error-text">{visible(children)}</code>
}

export function Id({ children }: { children: string }) {
  return <code>{spelt(children)}</code>
}

/** An id or key cut to fit a table. The tooltip has all of it. */
export function Clipped({ children, id }: { children: string; id?: boolean }) {
  return (
    <code className={id ? 'clip id' : 'clip'} title={spelt(children)}>
      {spelt(children)}
    </code>
  )
}

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={at}>
      {dateAndTime.format(new Date(at))}
    </time>
  )
}

export function RelativeTime({ at }: { at: string }) {
  const aheadMs = Date.parse(at) - useNow()
  const span = formatDuration(Math.abs(Math.round(aheadMs / 1000)) * 1000)
  return (
    <time dateTime={at} title={dateAndTime.format(new Date(at))}>
      {Math.abs(aheadMs) < 1000 ? 'now' : aheadMs > 0 ? `in ${span}` : `${span} ago`}
    </time>
  )
}

/** Who brought a state about, when and why. */
export function ActedLine({ what, by: { actor, at, note } }: { what: string; by: ActedBy }) {
  return (
    <p>
      {what} by <strong>{visible(actor)}</strong> <RelativeTime at={at} />
      {note ? `: ${visible(note)}` : '.'}
    </p>
  )
}

function useNow() {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0)
  useEffect(() => {
    const timer = setInterval(tick, 1000)
    return () => clearInterval(timer)
  }, [])
  return Date.now()
}
