import { X } from 'lucide-react'
import { createContext, type ReactNode, useEffect, useState } from 'react'
import { Notice } from '../components/states.tsx'
import { ConfirmDialog, type Intent, type Outcome, Refusals } from './confirm-dialog.tsx'

/** Opens the confirmation of an action. */
export const ConfirmContext = createContext<(intent: Intent) => void>(() => {})

/** Holds the dialog above the pages, where a refresh that removes its button cannot close it. */
export function ActionProvider({ children }: { children: ReactNode }) {
  const [intent, setIntent] = useState<Intent>()
  const [outcome, setOutcome] = useState<Outcome>()

  // Good news goes away by itself. A refusal stays until it has been read.
  useEffect(() => {
    if (outcome?.refused.length !== 0) return
    const timer = setTimeout(() => setOutcome(undefined), 6000)
    return () => clearTimeout(timer)
  }, [outcome])

  return (
    <ConfirmContext value={setIntent}>
      {children}
      {intent && <ConfirmDialog intent={intent} onDone={setOutcome} onClose={() => setIntent(undefined)} />}
      <div className="toast" role="status">
        {outcome && (
          <Notice
            tone={outcome.refused.length > 0 ? 'warn' : 'good'}
            title={outcome.text}
            aside={
              <button
                type="button"
                className="button quiet"
                aria-label="Dismiss"
                onClick={() => setOutcome(undefined)}
              >
                <X size={15} />
              </button>
            }
          >
            <Refusals refused={outcome.refused} />
          </Notice>
        )}
      </div>
    </ConfirmContext>
  )
}
