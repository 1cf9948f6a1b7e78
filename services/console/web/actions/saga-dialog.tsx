import type { SagaDetail, SteerResult } from '@tandem/outbox/admin'
import { databasePath, request } from '../api.ts'
import { ActionDialog, type DialogProps, nothingChanged } from './action-dialog.tsx'
import { type SagaVerb, verbs } from './verbs.ts'

export interface SagaIntent {
  database: string
  verb: SagaVerb
  saga: SagaDetail
}

export function SagaDialog({ intent: { database, verb, saga }, ...handlers }: DialogProps<SagaIntent>) {
  const { name, id, status, step } = saga
  const path = databasePath(database, verb === 'retry-saga' ? 'saga/retry' : 'saga/undo')
  return (
    <ActionDialog
      verb={verb}
      title={`${verbs[verb].label}: ${name} ${id}, at step ${step}?`}
      database={database}
      run={(by) => request<SteerResult>(path, { ...by, name, id, seen: { status, step } })}
      tell={({ changed, text }, by) =>
        changed ? { tone: 'good', text: `Saga ${name}: ${text}` } : nothingChanged(text, by)
      }
      {...handlers}
    />
  )
}
