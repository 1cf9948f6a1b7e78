import type { ActionOf, Actor, ActResult, Filter, Table } from '@tandem/outbox/admin'
import { useEffect, useState } from 'react'
import { type Answer, databasePath, request } from '../api.ts'
import { Notice } from '../components/states.tsx'
import { describeFilter, formatNumber, plural } from '../format.ts'
import { ActionDialog, type DialogProps, nothingChanged, type Outcome } from './action-dialog.tsx'
import { Consequences, Sample } from './sample.tsx'
import { verbs } from './verbs.ts'

export interface MessagesIntent {
  database: string
  table: Table
  verb: ActionOf<Table>
  filter: Filter
  /** Said first, when the messages are not the ones that the page is about. */
  warning?: string | undefined
  onDone?: () => void
}

export function MessagesDialog({ intent, onDone, onClose }: DialogProps<MessagesIntent>) {
  const { database, table, filter, warning } = intent
  const verb = verbs[intent.verb]
  const path = databasePath(database, `${table}/${intent.verb}`)
  const [answer, setAnswer] = useState<Answer<ActResult>>()
  useEffect(() => {
    request<ActResult>(path, { filter, actor: 'console', dryRun: true }).then(setAnswer)
  }, [path, filter])
  const shown = answer?.ok ? answer.data : undefined
  const conditions = describeFilter(filter)

  function tell({ changed, refused }: ActResult, by: Actor): Outcome {
    intent.onDone?.()
    if (changed === 0) return { ...nothingChanged('no message allows it any more', by), refused }
    if (changed === shown?.changed)
      return { tone: 'good', text: `${verb.done} ${plural(changed, 'message')}` }
    const text = `${verb.done} only ${formatNumber(changed)} of ${plural(shown?.changed ?? 0, 'message')}`
    return { tone: 'warn', text, refused }
  }

  return (
    <ActionDialog
      verb={intent.verb}
      title={shown ? `${verb.label} ${plural(shown.changed, 'message')}?` : answer ? verb.label : 'Counting…'}
      database={database}
      table={table}
      ready={Boolean(shown?.changed)}
      error={answer?.ok === false ? answer.error : undefined}
      count={shown?.changed}
      run={(by) => request<ActResult>(path, { ...by, filter, preview: shown?.preview })}
      {...{ tell, onDone, onClose }}
    >
      {warning && <Notice tone="bad" title={warning} />}
      {conditions && (
        <p>
          All with <code>{conditions}</code>
        </p>
      )}
      {shown && <Sample sample={shown.sample} count={shown.changed} />}
      {shown && <Consequences action={intent.verb} types={shown.types} />}
      {shown?.matched === 0 && <Notice tone="plain" title="No message matches any more" />}
      {shown && shown.refused.length > 0 && (
        <Notice tone="warn" title="Left as they are">
          <Refusals refused={shown.refused} />
        </Notice>
      )}
    </ActionDialog>
  )
}

export function Refusals({ refused }: Pick<ActResult, 'refused'>) {
  return refused.map(({ reason, count }) => (
    <p key={reason}>
      {plural(count, 'message')}: {reason}
    </p>
  ))
}
