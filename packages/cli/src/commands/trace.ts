import { type Trace, trace } from '@tandem/outbox/admin'
import type { Command } from 'commander'
import {
  askEach,
  type DatabaseOptions,
  operatorCommand,
  reportUnreachable,
  withAllDatabases,
} from '../operator/databases.ts'
import { printJson, printLine, printNotice, printTable, shorten } from '../operator/terminal.ts'

export function traceCommand(): Command {
  const description = "Show a conversation's timeline across the databases, and what it waits for"
  return operatorCommand('trace', description, { readsAll: true })
    .argument('<id>', 'a correlation id or a message id')
    .action((id: string, options: DatabaseOptions) =>
      withAllDatabases(options, async (databases) => {
        const { answers, unreachable } = await askEach(databases, async () => {})
        const result = await trace(
          answers.map(({ database }) => database),
          id,
        )
        reportUnreachable(result.unreachable)
        result.unreachable.push(...unreachable)
        if (!result.found) process.exitCode = 1

        if (options.json) printJson(result)
        else if (!result.found) {
          const where = result.unreachable.length > 0 ? ' in the databases that answered' : ''
          printNotice(`Found no message with the id or correlation id ${id}${where}.`)
        } else
          printTrace(
            result,
            databases.map(({ name }) => name),
          )
      }),
    )
}

function printTrace(
  { events, keys, endings, sagas, waitingFor, truncated, unseen, unreachable }: Trace,
  asked: string[],
): void {
  printTable(
    ['TIME', 'DATABASE', 'TYPE', 'MESSAGE ID', 'EVENT'],
    events.map(({ at, database, type, messageId, text }) => [
      at,
      database,
      type,
      messageId,
      shorten(text, 300),
    ]),
  )
  printLine()
  if (keys.length > 0) printLine(`Key: ${shorten(keys.join(', '), 300)}`)
  for (const { type, messageId, status, why, final } of endings) {
    printLine(
      `${type} ${messageId} was ${status.replace('_', ' ')}, because ${why}.${final ? ' This is final.' : ''}`,
    )
  }
  for (const { name, id, status, step, stuck } of sagas) {
    printLine(
      `Saga ${name} ${id} is ${status}${step ? ` at step ${step}` : ''}${stuck ? `, and stuck: ${stuck}` : ''}.`,
    )
  }
  for (const text of new Set(unseen.map(({ text }) => text))) printLine(`${text}.`)
  if (truncated) printLine('The conversation is longer; these are its newest messages.')
  for (const { type, messageId, database, table, kind, text, until } of waitingFor) {
    printLine(`${type} ${messageId} (${database} ${table}) is waiting for ${shorten(text, 1000)}`)
    if (until) printLine(`  ${kind === 'unknown_type' ? 'parked' : 'next due'} at ${until}`)
  }
  if (waitingFor.length > 0) return
  const seen = asked.filter((name) => !unreachable.some(({ database }) => database === name))
  const dropped = events.find(({ kind }) => kind === 'discarded' || kind === 'expired')
  const but = dropped ? `, but a message ${dropped.kind === 'expired' ? 'has expired' : 'was discarded'}` : ''
  const what = sagas.some(({ finishedAt }) => !finishedAt) ? 'No message' : 'Nothing'
  printLine(`${what} is pending in ${seen.join(' or ')}${but}.`)
}
