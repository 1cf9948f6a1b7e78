import type { Headers } from '../../message/envelope.ts'
import { type Sensitive, sensitivePaths } from '../../message/sensitive.ts'
import { type Queryable, select } from '../select.ts'

/**
 * What to hide of a stored message: the paths that it came with, and those that this database's processes now give its
 * type. So naming a field also hides it in the messages from before, and in those that were sent from SQL.
 */
export async function readHiddenPaths(
  db: Queryable,
  message: { type: string; headers: Headers | null },
): Promise<string[]> {
  const rows = await select<{ json: string }>(
    db,
    `select json from (
       select definition from tandem.events_sent where type = $1
       union select definitions from tandem.events_handled) recorded (json)
     where strpos(json, '"sensitive":') > 0 order by json`,
    [message.type],
  )
  const events = rows.flatMap(({ json }): (Sensitive & { type: string })[] => [JSON.parse(json)].flat())
  // What had no readable type may be of any.
  return sensitivePaths(message.headers, ...events.filter(({ type }) => [type, ''].includes(message.type)))
}
