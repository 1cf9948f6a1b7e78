import type { Admin, ListQuery, Page, RowOf, Table } from '@tandem/outbox/admin'
import type { Command } from 'commander'
import { UsageError } from '../usage-error.ts'
import { askEach, type DatabaseOptions, operatorCommand, parseLimit, withDatabases } from './databases.ts'
import { filterOf, withFilterOptions } from './filter-options.ts'
import { printJson, printLine, printNotice, printTable, shorten } from './terminal.ts'

type Item = RowOf[Table] & { database: string }
type Options = DatabaseOptions & ListQuery & { limit: number }

export function listCommand(table: Table): Command {
  return withFilterOptions(operatorCommand('list', 'List messages, newest first'), table)
    .option('--limit <count>', 'at most this many', parseLimit, 50)
    .option('--cursor <cursor>', 'go on from an earlier page')
    .action((options: Options) =>
      withDatabases(options, async (databases) => {
        // The cursor holds, for each database that has more, where to go on.
        const cursors = new URLSearchParams(options.cursor?.replaceAll(',', '&'))
        const open = databases.filter(({ name }) => options.cursor === undefined || cursors.has(name))
        if (open.length === 0) throw new UsageError('cursor must come from an earlier result')
        const { answers } = await askEach(open, ({ name, admin }) =>
          fillPage(admin, table, options.limit, {
            ...filterOf(options),
            cursor: cursors.get(name) || undefined,
          }),
        )
        if (answers.length === 0) return

        const queues = answers.map(({ database, answer }) =>
          answer.items.map((row) => ({ database: database.name, ...row })),
        )
        const items = takeNewest(queues, options.limit)
        for (const { name } of open) {
          const last = items.findLast((item) => item.database === name)
          const page = answers.find(({ database }) => database.name === name)?.answer
          const ended = page?.nextCursor === null && page.items.at(-1)?.position === last?.position
          if (ended) cursors.delete(name)
          else cursors.set(name, last?.position ?? cursors.get(name) ?? '')
        }
        const nextCursor = cursors.toString().replaceAll('&', ',') || null

        if (options.json) return printJson({ items, nextCursor })
        if (items.length === 0) return printLine('No messages match.')
        printItems(table, items)
        if (nextCursor) printNotice(`There are more: add --cursor ${nextCursor}`)
      }),
    )
}

/** The library's pages may be short, so as to answer quickly. A command reads on until it has enough. */
async function fillPage(
  admin: Admin,
  table: Table,
  limit: number,
  query: ListQuery,
): Promise<Page<RowOf[Table]>> {
  const items: RowOf[Table][] = []
  for (let cursor = query.cursor; ; ) {
    const page = await admin.list(table, { ...query, cursor, limit: limit - items.length })
    items.push(...page.items)
    if (page.nextCursor === null || items.length === limit) return { items, nextCursor: page.nextCursor }
    cursor = page.nextCursor
  }
}

/** Merges by time without disturbing any queue's own order, on which its cursor rests. */
function takeNewest(queues: Item[][], limit: number): Item[] {
  const headTime = (queue: Item[]) => queue[0]?.createdAt ?? ''
  const items: Item[] = []
  while (items.length < limit) {
    const item = queues.reduce((a, b) => (headTime(b) > headTime(a) ? b : a)).shift()
    if (!item) break
    items.push(item)
  }
  return items
}

function printItems(table: Table, items: Item[]): void {
  const place = table === 'inbox' ? ['SUBSCRIPTION'] : []
  printTable(
    [
      'DATABASE',
      ...place,
      'MESSAGE ID',
      'TYPE',
      'KEY',
      'STATUS',
      table === 'held' ? 'CHECKS' : 'ATTEMPTS',
      'SINCE',
      'ERROR',
    ],
    items.map((item) => [
      item.database,
      ...('subscription' in item ? [item.subscription] : []),
      item.messageId,
      item.type,
      shorten(item.key, 40),
      item.status,
      'checks' in item ? item.checks : item.attempts,
      `${item.createdAt.slice(0, 19)}Z`,
      shorten(item.lastError, 60),
    ]),
  )
}
