import type { ActionOf, DetailOf, SagaDetail, StreamCure, Table } from '@tandem/outbox/admin'
import { Pause, Play } from 'lucide-react'
import { type ComponentProps, use } from 'react'
import { useAccess, useMayAct } from '../access.ts'
import { ConfirmContext, type Intent } from './action-provider.tsx'
import type { EditIntent } from './edit-dialog.tsx'
import type { EraseIntent } from './erase-dialog.tsx'
import type { MessagesIntent } from './messages-dialog.tsx'
import type { RevealIntent } from './reveal-dialog.tsx'
import type { StreamIntent } from './subscription-dialog.tsx'
import { verbs } from './verbs.ts'

/** Opens the confirmation of an action. Whoever may not act sees nothing. */
function ActButton({ intent, ...button }: ComponentProps<'button'> & { intent: Intent }) {
  const confirm = use(ConfirmContext)
  return (
    useMayAct(intent.database) && (
      <button type="button" className="button" onClick={() => confirm(intent)} {...button} />
    )
  )
}

/** A button for each action on the messages that `filter` selects. */
export function ActionButtons(
  props: Omit<MessagesIntent, 'verb'> & { actions: readonly ActionOf<Table>[]; disabled?: boolean },
) {
  const { actions, disabled, ...target } = props
  return actions.map((verb) => (
    <ActButton key={verb} disabled={disabled} intent={{ ...target, verb }}>
      {verbs[verb].label}
    </ActButton>
  ))
}

/** Nothing, for a message that cannot be edited. */
export function EditButton({ message, ...rest }: Omit<EditIntent, 'message'> & { message: DetailOf[Table] }) {
  return (
    'editable' in message && message.editable && <ActButton intent={{ ...rest, message }}>Edit</ActButton>
  )
}

/** Nothing, for a message with no hidden field. */
export function RevealButton(intent: RevealIntent) {
  return intent.hiding.hidden.length > 0 && <ActButton intent={intent}>{verbs.reveal.label}</ActButton>
}

export function EraseButton({ erasing }: Pick<EraseIntent, 'erasing'>) {
  const [database] = [...useAccess()].find(([, mayAct]) => mayAct) ?? []
  return database !== undefined && <ActButton intent={{ database, erasing }}>Erase key</ActButton>
}

export function FuseButtons({ database, fuse }: { database: string; fuse: string }) {
  return (['reset', 'give-up'] as const).map((verb) => (
    <ActButton
      key={verb}
      aria-label={`${verbs[verb].label} fuse ${fuse} in ${database}`}
      intent={{ database, fuse, verb }}
    >
      {verbs[verb].label}
    </ActButton>
  ))
}

export function SagaButtons({ database, saga }: { database: string; saga: SagaDetail }) {
  return saga.allowed.map((action) => {
    const verb = action === 'retry' ? 'retry-saga' : saga.status === 'running' ? 'undo-saga' : 'skip-undo'
    return (
      <ActButton key={verb} intent={{ database, saga, verb }}>
        {verbs[verb].label}
      </ActButton>
    )
  })
}

export function PauseButton(props: { database: string; name: string; paused: boolean }) {
  const { database, name, paused } = props
  const verb = paused ? 'resume' : 'pause'
  return (
    <ActButton
      className={paused ? 'button' : 'button quiet'}
      aria-label={`${verbs[verb].label} ${name}`}
      intent={{ database, verb, subscription: name }}
    >
      {paused ? <Play size={14} /> : <Pause size={14} />}
      {verbs[verb].label}
    </ActButton>
  )
}

export function RebuildButton(props: { database: string; subscription: string }) {
  return (
    <ActButton
      className="button quiet"
      aria-label={`Rebuild ${props.subscription}`}
      intent={{ ...props, verb: 'rebuild' }}
    >
      Rebuild
    </ActButton>
  )
}

export function StreamButton({
  database,
  quiet,
  ...intent
}: StreamIntent & { database: string; quiet?: boolean }) {
  const { label } = verbs[intent.verb]
  return (
    <ActButton
      className={quiet ? 'button quiet' : 'button'}
      aria-label={`${label} ${intent.object}`}
      intent={{ database, ...intent }}
    >
      {label}
    </ActButton>
  )
}

/** The button for the command that a problem quotes. */
export function CureButton({ database, action, subscription }: StreamCure & { database: string }) {
  if (subscription === null) {
    const verb = action === 'accept-loss' ? 'accept-restore' : action
    return <StreamButton database={database} verb={verb} route={action} object={`of ${database}`} />
  }
  const object = `${action === 'accept-loss' ? 'for ' : ''}${subscription} in ${database}`
  return (
    <StreamButton
      database={database}
      verb={action}
      route={action}
      object={object}
      subscription={subscription}
    />
  )
}
