import type { GiveUpResult } from '@tandem/outbox/admin'
import { useEffect, useState } from 'react'
import { type Answer, databasePath, request } from '../api.ts'
import { Notice } from '../components/states.tsx'
import { formatNumber, plural } from '../format.ts'
import { ActionDialog, type DialogProps, nothingChanged } from './action-dialog.tsx'
import { Consequences, Sample } from './sample.tsx'

export interface FuseIntent {
  database: string
  fuse: string
  verb: 'reset' | 'give-up'
}

export function ResetDialog({ intent: { database, fuse: id }, ...handlers }: DialogProps<FuseIntent>) {
  return (
    <ActionDialog
      verb="reset"
      title={`Reset fuse ${id} in ${database}?`}
      run={(by) => request<{ changed: boolean }>(databasePath(database, 'fuse/reset'), { ...by, id })}
      database={database}
      table="inbox"
      tell={({ changed }, by) =>
        changed ? { tone: 'good', text: `Reset fuse ${id}` } : nothingChanged('it had closed already', by)
      }
      {...handlers}
    />
  )
}

const total = ({ compensated, parked }: GiveUpResult) => compensated + parked

export function GiveUpDialog({ intent: { database, fuse: id }, ...handlers }: DialogProps<FuseIntent>) {
  const path = databasePath(database, 'fuse/give-up')
  const [count, setCount] = useState<Answer<GiveUpResult>>()
  useEffect(() => {
    request<GiveUpResult>(path, { id, actor: 'console', dryRun: true }).then(setCount)
  }, [path, id])

  const counted = count?.ok ? count.data : undefined
  return (
    <ActionDialog
      verb="give-up"
      title={counted ? `Give up on ${plural(total(counted), 'message')}?` : count ? 'Give up' : 'Counting…'}
      ready={Boolean(counted && total(counted))}
      error={count?.ok === false ? count.error : undefined}
      count={counted && total(counted)}
      run={(by) => request<GiveUpResult>(path, { ...by, id, preview: counted?.preview })}
      database={database}
      table="inbox"
      tell={(result, by) =>
        total(result) === 0
          ? nothingChanged('those messages no longer wait', by)
          : {
              tone: counted && total(result) < total(counted) ? 'warn' : 'good',
              text: `Gave up on ${plural(total(result), 'message')}`,
            }
      }
      {...handlers}
    >
      {counted && <Sample sample={counted.sample} count={total(counted)} />}
      {counted && counted.compensated > 0 && (
        <Consequences action="compensate" types={counted.sample.slice(0, 1).map(({ type }) => type)} />
      )}
      {counted && (
        <Notice
          tone="warn"
          title={`${formatNumber(counted.compensated)} will be compensated, and ${formatNumber(counted.parked)} parked`}
        />
      )}
    </ActionDialog>
  )
}
