import { databasePath, request } from '../api.ts'
import { ActionDialog, type DialogProps, nothingChanged } from './action-dialog.tsx'
import { LossDialog } from './loss-dialog.tsx'
import { RebuildDialog } from './rebuild-dialog.tsx'
import { type StreamVerb, type Verb, verbs } from './verbs.ts'

/** `object` completes the verb's label. */
export interface StreamIntent {
  verb: StreamVerb | 'accept-restore'
  object: string
  route: StreamVerb
  subscription?: string | undefined
  type?: string | undefined
}

export type SubscriptionIntent = { database: string } & (
  | { verb: 'pause' | 'resume'; subscription: string }
  | { verb: 'rebuild'; subscription: string }
  | StreamIntent
)

/** These can take messages from a subscriber, and have a dry run that counts them. */
const LOSING: Verb[] = ['retire', 'unbind', 'accept-loss']

export function SubscriptionDialog({ intent, ...handlers }: DialogProps<SubscriptionIntent>) {
  const { database, subscription } = intent
  if (intent.verb === 'rebuild') return <RebuildDialog intent={intent} {...handlers} />
  if (LOSING.includes(intent.verb) && 'route' in intent) return <LossDialog intent={intent} {...handlers} />
  const verb = verbs[intent.verb]
  const { object, route, already } =
    'route' in intent
      ? { ...intent, route: `stream/${intent.route}`, already: 'it had been done already' }
      : {
          object: subscription,
          route: intent.verb,
          already: `${subscription} was ${intent.verb === 'pause' ? 'paused' : 'running'} already`,
        }
  return (
    <ActionDialog
      verb={intent.verb}
      title={`${verb.label} ${object}?`}
      database={database}
      run={(by) => request<{ changed?: boolean }>(databasePath(database, route), { ...by, subscription })}
      tell={({ changed }, by) =>
        changed === false ? nothingChanged(already, by) : { tone: 'good', text: `${verb.done} ${object}` }
      }
      {...handlers}
    />
  )
}
