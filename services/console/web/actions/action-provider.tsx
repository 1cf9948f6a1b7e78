import { createContext, type ReactNode, useEffect, useState } from 'react'
import type { DialogProps, Outcome } from './action-dialog.tsx'
import { EditDialog, type EditIntent } from './edit-dialog.tsx'
import { EraseDialog, type EraseIntent } from './erase-dialog.tsx'
import { type FuseIntent, GiveUpDialog, ResetDialog } from './fuse-dialogs.tsx'
import { MessagesDialog, type MessagesIntent } from './messages-dialog.tsx'
import { RevealDialog, type RevealIntent } from './reveal-dialog.tsx'
import { SagaDialog, type SagaIntent } from './saga-dialog.tsx'
import { SubscriptionDialog, type SubscriptionIntent } from './subscription-dialog.tsx'
import { Toast } from './toast.tsx'

export type Intent =
  MessagesIntent | SubscriptionIntent | EditIntent | EraseIntent | RevealIntent | FuseIntent | SagaIntent

function Dialog({ intent, ...handlers }: DialogProps<Intent>) {
  if ('message' in intent) return <EditDialog intent={intent} {...handlers} />
  if ('hiding' in intent) return <RevealDialog intent={intent} {...handlers} />
  if ('erasing' in intent) return <EraseDialog intent={intent} {...handlers} />
  if ('saga' in intent) return <SagaDialog intent={intent} {...handlers} />
  if ('table' in intent) return <MessagesDialog intent={intent} {...handlers} />
  if (!('fuse' in intent)) return <SubscriptionDialog intent={intent} {...handlers} />
  const FuseDialog = intent.verb === 'reset' ? ResetDialog : GiveUpDialog
  return <FuseDialog intent={intent} {...handlers} />
}

/** Opens the confirmation of an action. */
export const ConfirmContext = createContext<(intent: Intent) => void>(() => {})

/** Holds the dialog above the pages, where a refresh that removes its button cannot close it. */
export function ActionProvider({ children }: { children: ReactNode }) {
  const [intent, setIntent] = useState<Intent>()
  const [outcome, setOutcome] = useState<Outcome>()

  // Good news goes away by itself. Anything else stays until it has been read.
  useEffect(() => {
    if (outcome?.tone !== 'good') return
    const timer = setTimeout(() => setOutcome(undefined), 6000)
    return () => clearTimeout(timer)
  }, [outcome])

  return (
    <ConfirmContext value={setIntent}>
      {children}
      {intent && <Dialog intent={intent} onDone={setOutcome} onClose={() => setIntent(undefined)} />}
      <div className="toast" role="status">
        {outcome && <Toast outcome={outcome} onDismiss={() => setOutcome(undefined)} />}
      </div>
    </ConfirmContext>
  )
}
