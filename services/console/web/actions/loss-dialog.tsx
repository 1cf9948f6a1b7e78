import type { Actor, LossResult } from '@tandem/outbox/admin'
import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { databasePath, request } from '../api.ts'
import { Notice } from '../components/states.tsx'
import { useOverviews } from '../overviews.ts'
import { ActionDialog, type DialogProps, nothingChanged, type Outcome } from './action-dialog.tsx'
import type { StreamIntent } from './subscription-dialog.tsx'
import { verbs } from './verbs.ts'

/** A subscriber that was heard within this time is running. */
const RUNNING_MS = 10_000

/**
 * Retire, Unbind and Accept loss. The sender may be adding to what would be lost, so the count is kept fresh, and a
 * consent holds only for the count to which it was given. A busy sender would outrun that, so one can give up the rest too.
 */
export function LossDialog({ intent, ...handlers }: DialogProps<StreamIntent & { database: string }>) {
  const { database, subscription, type, route, object } = intent
  const verb = verbs[intent.verb]
  const send = (options: object) =>
    request<LossResult>(databasePath(database, `stream/${route}`), { subscription, type, ...options })
  const { data: answer } = useQuery({
    queryKey: [intent],
    queryFn: () => send({ actor: 'console', dryRun: true }),
  })
  const shown = answer?.ok ? answer.data : undefined
  const [agreedTo, setAgreedTo] = useState<string>()
  const [dropsLater, setDropsLater] = useState(false)
  const agreed = dropsLater || (shown !== undefined && agreedTo === shown.preview)
  const isOutrun = agreedTo !== undefined && agreedTo !== shown?.preview
  const subscriber = useOverviews()
    .reachable.find((overview) => overview.database === database)
    ?.stream.subscribers.find(({ name }) => name === subscription)

  const running = route === 'retire' && (subscriber?.silentMs ?? Infinity) < RUNNING_MS
  const drops = route !== 'accept-loss' && shown?.lost !== undefined
  const expired = route === 'accept-loss' && subscriber?.incomplete.join(', ')

  function tell({ changed, lost }: LossResult, by: Actor): Outcome {
    if (!changed) return nothingChanged('it had been done already', by)
    const text = `${verb.done} ${object}`
    if (lost) return { tone: 'warn', text, detail: `It lost ${lost.text}.` }
    return {
      tone: 'good',
      text,
      detail: expired ? `It does without earlier ${expired}.` : 'No message was lost.',
    }
  }

  return (
    <ActionDialog
      verb={intent.verb}
      title={answer ? `${verb.label} ${object}?` : 'Counting…'}
      database={database}
      ready={Boolean(shown?.changed) && !running && (agreed || !drops)}
      error={answer?.ok === false ? answer.error : undefined}
      run={(by) =>
        send({ ...by, ...(!dropsLater && { preview: shown?.preview }), ...(drops && { dropMessages: true }) })
      }
      tell={tell}
      {...handlers}
    >
      {running && (
        <Notice
          tone="warn"
          title={`${subscription} is running, and would be back within seconds. Stop it first`}
        />
      )}
      {shown?.changed === false && <Notice tone="plain" title="This has been done already" />}
      {expired && (
        <Notice
          tone="warn"
          title={`It will never get the ${expired} that had expired. How many is not known`}
        />
      )}
      {shown?.lost ? (
        <Notice tone="bad" title={`${subscription} loses ${shown.lost.text}`}>
          {drops && (
            <label className="row">
              <input
                type="checkbox"
                checked={agreed}
                disabled={dropsLater}
                onChange={({ target }) => setAgreedTo(target.checked ? shown.preview : undefined)}
              />
              Drop them, which is final
            </label>
          )}
          {drops && (isOutrun || dropsLater) && (
            <label className="row">
              <input
                type="checkbox"
                checked={dropsLater}
                onChange={({ target }) => setDropsLater(target.checked)}
              />
              The count has changed. Drop all that are sent until I confirm
            </label>
          )}
        </Notice>
      ) : (
        shown?.changed &&
        !expired && <Notice tone="good" title={`No message waits for ${subscription}, so none is lost`} />
      )}
    </ActionDialog>
  )
}
