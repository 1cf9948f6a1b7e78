import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'

/**
 * PostgreSQL can stream a commit a moment before other sessions see its rows. The peer's replication
 * listener then fails to find the row that it is to lock, logs MESSAGE_NOT_FOUND and never comes back to it,
 * which would fail the run. This client repeats that one lookup, and costs nothing when the row is there.
 */
export class PatientClient extends pg.Client {
  override query = ((...args: unknown[]) => {
    const send = (): Promise<pg.QueryResult> => Reflect.apply(pg.Client.prototype.query, this, args)
    const untilFound = (): Promise<pg.QueryResult> =>
      send().then((result) => (result.rowCount === 0 ? sleep(1).then(untilFound) : result))
    return typeof args[0] === 'string' && args[0].includes('UPDATE NOWAIT') ? untilFound() : send()
  }) as pg.Client['query']
}
