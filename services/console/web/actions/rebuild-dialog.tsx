import type { RebuildResult } from '@tandem/outbox/admin'
import { useEffect, useState } from 'react'
import { type Answer, databasePath, request } from '../api.ts'
import { Notice } from '../components/states.tsx'
import { plural } from '../format.ts'
import { ActionDialog, type DialogProps } from './action-dialog.tsx'

/** A dry run comes first, so that a refusal is shown before anybody confirms. */
export function RebuildDialog({
  intent: { database, subscription },
  ...handlers
}: DialogProps<{ database: string; subscription: string }>) {
  const path = databasePath(database, 'rebuild')
  const [trial, setTrial] = useState<Answer<RebuildResult>>()
  useEffect(() => {
    request<RebuildResult>(path, { subscription, actor: 'console', dryRun: true }).then(setTrial)
  }, [path, subscription])

  return (
    <ActionDialog
      verb="rebuild"
      title={`Rebuild ${subscription}?`}
      database={database}
      ready={trial?.ok === true}
      error={trial?.ok === false ? trial.error : undefined}
      run={(by) => request<RebuildResult>(path, { ...by, subscription })}
      tell={() => ({ tone: 'good', text: `Rebuilding ${subscription}` })}
      {...handlers}
    >
      {trial?.ok && <Notice tone="warn" title={`${plural(trial.data.messages, 'message')} will run again`} />}
    </ActionDialog>
  )
}
