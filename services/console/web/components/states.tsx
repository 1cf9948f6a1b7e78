import { CircleAlert, CircleCheck, Clock, Info, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Answer } from '../api.ts'
import { visible } from '../format.ts'
import type { Tone } from './badge.tsx'

const noticeIcons = { plain: Info, info: Clock, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert }

export function Notice(props: { tone: Tone; title: ReactNode; children?: ReactNode; aside?: ReactNode }) {
  const Icon = noticeIcons[props.tone]
  return (
    <div className="notice" data-tone={props.tone}>
      <Icon size={17} />
      <div className="notice-text">
        <strong>{typeof props.title === 'string' ? visible(props.title) : props.title}</strong>
        {props.children}
      </div>
      {props.aside}
    </div>
  )
}

export function Empty(props: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <props.icon size={28} strokeWidth={1.5} />
      <h2>{props.title}</h2>
      <p className="muted">{props.children}</p>
    </div>
  )
}

export function Unreadable({ what, error }: { what: string; error: string }) {
  return (
    <div role="alert">
      <Notice tone="bad" title={`Cannot read ${what}`}>
        <p>{visible(error)}</p>
      </Notice>
    </div>
  )
}

/** The loading and error states around whatever shows an answer. */
export function Loaded<Data>(props: {
  answer: Answer<Data> | undefined
  what: string
  children: (data: Data) => ReactNode
}) {
  const { answer, what } = props
  if (!answer) return <div className="skeleton" role="progressbar" aria-label={`Loading ${what}`} />
  return answer.ok ? props.children(answer.data) : <Unreadable what={what} error={answer.error} />
}
