import type { RowOf, Table } from '@tandem/outbox/admin'
import { Link } from 'wouter'
import { capitalize, plural, spelt, typeAndVersion, visible, words } from '../format.ts'
import type { Selection } from '../selection.ts'
import { messageUrl, tableUrl, traceUrl } from '../urls.ts'
import { StatusBadge } from './badge.tsx'
import { DataTable } from './layout.tsx'
import { Paused } from './paused.tsx'
import { Clipped, RelativeTime } from './text.tsx'

export type Row = RowOf[Table]

export function MessageTable(props: { database: string; table: Table; rows: Row[]; selection?: Selection }) {
  const { database, table, rows, selection } = props
  const isSelected = (row: Row) => selection?.has(row.position) ?? false
  const tries = table === 'held' ? 'Checks' : 'Attempts'
  return (
    <DataTable
      headings={[
        'Type',
        'Status',
        'Key',
        'Timeline',
        tries,
        'Detail',
        table === 'inbox' ? 'Received' : 'Created',
      ]}
      firstHeading={
        selection && (
          <input
            type="checkbox"
            aria-label="Select this page"
            checked={rows.every(isSelected)}
            onChange={({ target }) =>
              selection.tick(
                rows.map((row) => row.position),
                target.checked,
              )
            }
          />
        )
      }
    >
      {rows.map((row) => (
        <tr key={row.position}>
          {selection && (
            <td>
              <input
                type="checkbox"
                aria-label={`Select ${row.messageId}`}
                checked={isSelected(row)}
                onChange={({ target }) => selection.tick([row.position], target.checked)}
              />
            </td>
          )}
          <td>
            <Link
              className="type-link"
              data-row
              href={messageUrl({ database, table, ...row })}
              title={spelt(row.messageId)}
            >
              {spelt(row.type) || 'unreadable'}
            </Link>
          </td>
          <td>
            <StatusBadge status={row.status} />
          </td>
          <td>
            {row.key !== null && (
              <Link className="plain" href={tableUrl(database, table, { key: row.key })}>
                <Clipped>{row.key}</Clipped>
              </Link>
            )}
          </td>
          <td>
            <Link className="plain" href={traceUrl(row.correlationId ?? row.messageId)}>
              <Clipped id>{row.correlationId ?? row.messageId}</Clipped>
            </Link>
          </td>
          <td>{'checks' in row ? row.checks : row.attempts}</td>
          <td className="fill muted" title={visible(row.lastError ?? '')}>
            <NextStep database={database} row={row} /> {visible(row.lastError?.replace(/\r?\n/g, ' ') ?? '')}
          </td>
          <td className="muted">
            <RelativeTime at={row.createdAt} />
          </td>
        </tr>
      ))}
    </DataTable>
  )
}

/** What the status leaves out: when something happens next, or why nothing does. */
export function NextStep({ database, row }: { database: string; row: Row }) {
  const due = (what: string, at: string) => (
    <>
      {what} <RelativeTime at={at} />.
    </>
  )
  if ('checks' in row) {
    if (row.decidedBy) return `Decided by ${row.decidedBy}.`
    if (row.requested && !row.nextCheckAt) return `Its service failed to carry out the ${row.requested}.`
    if (row.requested) return `Waits for its service to carry out an operator’s ${row.requested}.`
    if (row.status === 'parked')
      return `Its checks ran out: ${plural(row.checks, 'check-back')} decided nothing.`
    if (row.deliverAt) return due('Release', row.deliverAt)
    return row.nextCheckAt && due('Next check', row.nextCheckAt)
  }
  if ('parkedReason' in row) {
    if (row.running) return 'Running.'
    if (row.paused && row.status === 'pending')
      return <Paused database={database} subscription={row.subscription} />
    if (row.fuse) return row.fuse.blown ? `Waits for fuse ${row.fuse.id}.` : 'Its fuse has closed.'
    if (row.unknownSince && row.nextAttemptAt)
      return due(
        `Waits for a process that knows ${visible(typeAndVersion(row))}, or is parked`,
        row.nextAttemptAt,
      )
    const reason = row.status === 'parked' ? row.parkedReason : row.compensationReason
    if (reason) return `${visible(capitalize(words(reason)))}.`
  }
  if (row.status !== 'pending') return null
  if (row.nextAttemptAt) return due('Due', row.nextAttemptAt)
  return 'waiting' in row && !row.waiting ? 'Waits for the relay.' : 'Behind an earlier message with its key.'
}
