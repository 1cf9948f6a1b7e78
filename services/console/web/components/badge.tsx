import type { StatusOf, Table } from '@tandem/outbox/admin'
import type { ReactNode } from 'react'
import { words } from '../format.ts'

export type Tone = 'plain' | 'info' | 'good' | 'warn' | 'bad'

const statusTones: Record<StatusOf<Table>, Tone> = {
  pending: 'info',
  prepared: 'info',
  scheduled: 'info',
  published: 'good',
  done: 'good',
  committed: 'good',
  compensated: 'warn',
  expired: 'warn',
  parked: 'bad',
  discarded: 'plain',
  rolled_back: 'plain',
}

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  )
}

export function StatusBadge({ status }: { status: StatusOf<Table> }) {
  return <Badge tone={statusTones[status]}>{words(status)}</Badge>
}
