import type { Status } from '@tandem/outbox/admin'
import { printTable, shorten } from './terminal.ts'

const toSeconds = (time: string | null) => time && `${time.slice(0, 19)}Z`

/** Prints nothing, and says so, when none is blown. */
export function printFuses(statuses: Status[]): boolean {
  const rows = statuses.flatMap(({ database, fuses }) =>
    fuses.map(({ id, subscription, type, waiting, behind, blownAt, cause, lastError }) => [
      database,
      id,
      subscription,
      type,
      behind > 0 ? `${waiting} (and ${behind} behind)` : waiting,
      toSeconds(blownAt),
      shorten(cause, 60),
      shorten(lastError, 200),
    ]),
  )
  if (rows.length > 0)
    printTable(
      ['DATABASE', 'FUSE', 'SUBSCRIPTION', 'TYPE', 'WAITING', 'BLOWN AT', 'CAUSE', 'LATEST ERROR'],
      rows,
    )
  return rows.length > 0
}

export function printUnknown(statuses: Status[]): boolean {
  const rows = statuses.flatMap(({ database, unknown }) =>
    unknown.map(({ subscription, type, version, waiting, parksAt }) => [
      database,
      subscription,
      type,
      version,
      waiting,
      toSeconds(parksAt),
    ]),
  )
  if (rows.length > 0)
    printTable(['DATABASE', 'SUBSCRIPTION', 'UNKNOWN TYPE', 'VERSION', 'WAITING', 'PARKED FROM'], rows)
  return rows.length > 0
}
