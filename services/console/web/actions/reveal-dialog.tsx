import type { DetailOf, Table } from '@tandem/outbox/admin'
import { databasePath, request } from '../api.ts'
import { typeAndVersion } from '../format.ts'
import { ActionDialog, type DialogProps } from './action-dialog.tsx'
import { verbs } from './verbs.ts'

export interface RevealIntent {
  database: string
  table: Table
  hiding: DetailOf[Table]
  /** Gets the message with nothing hidden. */
  show(revealed: DetailOf[Table] | undefined): void
}

export function RevealDialog({ intent, ...handlers }: DialogProps<RevealIntent>) {
  const { database, table, hiding, show } = intent
  return (
    <ActionDialog
      verb="reveal"
      title={`Reveal ${hiding.hidden.join(', ')} of ${typeAndVersion(hiding)}?`}
      database={database}
      run={(by) =>
        request<DetailOf[Table][]>(databasePath(database, `${table}/reveal`), { ...by, id: hiding.messageId })
      }
      tell={(rows) => {
        show(rows.find(({ position }) => position === hiding.position))
        return { tone: 'good', text: verbs.reveal.done }
      }}
      {...handlers}
    />
  )
}
