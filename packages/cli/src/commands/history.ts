import { type HistoryQuery, history } from '@tandem/outbox/admin'
import type { Command } from 'commander'
import {
  type DatabaseOptions,
  operatorCommand,
  parseLimit,
  reportUnreachable,
  withDatabases,
} from '../operator/databases.ts'
import { parseSince } from '../operator/durations.ts'
import { printJson, printLine, printNotice, printTable, shorten } from '../operator/terminal.ts'

export function historyCommand(): Command {
  return operatorCommand('history', 'List manual actions, newest first, with one row for each')
    .option(
      '--search <text>',
      'only those with this text in their actor, action or note, or on this message or conversation',
    )
    .option('--since <time>', 'only those since a time (ISO 8601) or a while ago (15m, 2h, 7d)', parseSince)
    .option('--until <time>', 'only those from before such a time', parseSince)
    .option('--limit <count>', 'at most this many', parseLimit, 50)
    .option('--cursor <cursor>', 'go on from an earlier page')
    .action((options: DatabaseOptions & HistoryQuery) =>
      withDatabases(options, async (databases) => {
        const { search, since, until, limit, cursor } = options
        const page = await history(databases, { search, since, until, limit, cursor })
        reportUnreachable(page.unreachable)
        if (options.json) return printJson(page)
        if (page.items.length === 0) return printLine('No actions match.')
        printTable(
          ['WHEN', 'DATABASE', 'ACTOR', 'ACTION', 'ON', 'NOTE'],
          page.items.map(
            ({ actedAt, database, actor, action, changed, messages, messageId, subscription, note }) => [
              `${actedAt.slice(0, 19)}Z`,
              database,
              actor,
              changed ? action : `${action} (changed nothing)`,
              messages > 1 ? `${messages} messages` : (messageId ?? subscription),
              shorten(note, 80),
            ],
          ),
        )
        if (page.nextCursor) printNotice(`There are more: add --cursor ${page.nextCursor}`)
      }),
    )
}
