import type { DetailOf, EditResult } from '@tandem/outbox/admin'
import { useEffect, useState } from 'react'
import { type Answer, databasePath, request } from '../api.ts'
import { Changes } from '../components/changes.tsx'
import { Notice } from '../components/states.tsx'
import { typeAndVersion, visible } from '../format.ts'
import { ActionDialog, type DialogProps } from './action-dialog.tsx'
import { Sample } from './sample.tsx'
import { verbs } from './verbs.ts'

/** The message as it was when the dialog opened, so that an edit which has come between is refused. */
export interface EditIntent {
  database: string
  message: DetailOf['inbox']
  /** Said first, when the message is not the one that the page is about. */
  warning?: string | undefined
}

const PREVIEW_DELAY_MS = 300

/** The payload is only ever text here. Parsing it would round its numbers. */
function send({ database, message }: EditIntent, payload: string, options: object) {
  const { messageId, subscription, source, revision } = message
  const body = { messageId, subscription, source, revision, payload, ...options }
  return request<EditResult>(databasePath(database, 'inbox/edit'), body)
}

export function EditDialog({ intent, ...handlers }: DialogProps<EditIntent>) {
  const { message } = intent
  // What is spelt out means the same in JSON.
  const [original] = useState(() => visible(message.payload ?? ''))
  const [payload, setPayload] = useState(original)
  const [preview, setPreview] = useState<{ of: string; answer: Answer<EditResult> }>()
  const changed = payload !== original

  useEffect(() => {
    if (!changed) return
    let current = true
    const timer = setTimeout(async () => {
      const answer = await send(intent, payload, { actor: 'console', dryRun: true })
      if (current) setPreview({ of: payload, answer })
    }, PREVIEW_DELAY_MS)
    return () => {
      current = false
      clearTimeout(timer)
    }
  }, [intent, payload, changed])

  const answer = preview?.of === payload ? preview.answer : undefined
  return (
    <ActionDialog
      verb="edit"
      title={`Edit ${typeAndVersion(message)}`}
      database={intent.database}
      table="inbox"
      edited={changed}
      ready={changed}
      error={answer?.ok === false ? answer.error : undefined}
      run={(by) => send(intent, payload, by)}
      tell={() => ({ tone: 'good', text: verbs.edit.done })}
      {...handlers}
    >
      {intent.warning && <Notice tone="bad" title={intent.warning} />}
      <Sample sample={[message]} count={1} />
      <label className="field">
        Payload
        <textarea
          rows={10}
          spellCheck={false}
          value={payload}
          onChange={({ target }) => setPayload(target.value)}
        />
      </label>
      {answer?.ok && <Changes changes={answer.data.changes} />}
    </ActionDialog>
  )
}
