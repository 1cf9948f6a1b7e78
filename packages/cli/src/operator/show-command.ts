import type { Actor, DetailOf, Table } from '@tandem/outbox/admin'
import { type Command, Option } from 'commander'
import { UsageError } from '../usage-error.ts'
import {
  actorOf,
  askEach,
  type DatabaseOptions,
  operatorCommand,
  withActorOptions,
  withDatabases,
} from './databases.ts'
import { printChanges } from './edit-command.ts'
import { printBlock, printJson, printJsonText, printLine, printTable, RawJson } from './terminal.ts'

type Detail = { database: string } & DetailOf[Table] & Partial<Omit<DetailOf['inbox'], keyof DetailOf[Table]>>
type Options = DatabaseOptions &
  Partial<Actor> & { payload?: boolean; reveal?: boolean; subscription?: string }

export function showCommand(table: Table): Command {
  const command = operatorCommand('show', 'Show a message with its payload, errors and manual actions')
  if (table === 'inbox') command.option('--subscription <name>', 'only the copy of this subscription')
  return withActorOptions(command.option('--reveal', 'show its sensitive fields too, which is recorded'))
    .addOption(new Option('--payload', 'print the payload alone').conflicts('json'))
    .argument('<id>', 'message id')
    .action((id: string, options: Options) =>
      withDatabases(options, async (databases) => {
        const { answers, unreachable } = await askEach(databases, ({ admin }) =>
          options.reveal ? admin.reveal(table, id, actorOf(options)) : admin.show(table, id),
        )
        const items = answers
          .flatMap(({ database, answer }): Detail[] =>
            answer.map((row) => ({ database: database.name, ...row })),
          )
          .filter(({ subscription }) => subscription === (options.subscription ?? subscription))
        if (items.length === 0 && unreachable.length > 0) return
        if (items.length === 0) throw new Error(`There is no message ${id} in tandem.${table}`)
        if (options.payload) return printPayload(items)
        if (!options.json) return items.forEach(printDetail)
        printJson({ items: items.map((item) => ({ ...item, data: new RawJson(item.payload ?? 'null') })) })
      }),
    )
}

function printPayload(items: Detail[]): void {
  const [payload, other] = new Set(items.map((item) => item.payload))
  if (other !== undefined)
    throw new UsageError('Its copies differ. Choose one with --subscription or --service.')
  if (!payload && items[0]?.erasedAt) throw new Error('The message has been erased, and has no payload')
  if (!payload) throw new Error('The message is unreadable, and has no payload')
  printJsonText(payload)
}

/** In place of a next attempt that is only a backstop, or is no attempt at all. */
function describeWait({ fuse, unknownSince, nextAttemptAt, paused, status }: Detail) {
  if (paused && status === 'pending') return { waitsFor: 'its subscription to be resumed' }
  if (fuse)
    return { nextAttemptAt: null, waitsFor: fuse.blown ? `fuse ${fuse.id} (${fuse.cause})` : 'a worker' }
  if (!unknownSince) return {}
  return {
    nextAttemptAt: null,
    waitsFor: 'a process that knows its type and version',
    parkedAt: nextAttemptAt,
  }
}

function printDetail(detail: Detail, index: number): void {
  const {
    payload,
    headers,
    original,
    raw,
    rawIsUtf8,
    failures = [],
    actions,
    allowed,
    editable,
    lastError,
    fuse: _,
    paused,
    hidden,
    ...fields
  } = detail
  if (index > 0) printLine()
  const rows = Object.entries({
    ...fields,
    ...describeWait(detail),
    version: fields.version > 1 ? fields.version : null,
    revision: editable || original ? fields.revision : null,
    hidden: hidden.length > 0 ? `${hidden.join(', ')} (--reveal shows them)` : null,
    allowedActions: [...allowed, ...(editable ? ['edit'] : [])].join(', ') || 'none',
  })
    .filter(([, value]) => value !== null)
    .map(([name, value]) => [name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`), String(value)])
  printTable(null, [...rows, ...Object.entries(headers).map(([name, value]) => [`header ${name}`, value])])

  printSection('Payload', payload)
  printSection('As sent, before any edit', original)
  printSection(rawIsUtf8 ? 'As delivered' : 'As delivered, with \\xff for a byte that is not UTF-8', raw)
  if (failures.length === 0) printSection('Latest error', lastError)
  for (const failure of failures) {
    const { attempt, kind, failedAt, error, stack } = failure
    // One stack is enough to read. --json has them all.
    const withStack = failure === failures.at(-1) && stack
    const text = withStack ? `${stack.includes(error) ? '' : `${error}\n`}${stack}` : error
    printSection(`Attempt ${attempt} (${kind}) at ${failedAt}`, text)
  }
  if (actions.length === 0) return
  printLine()
  printTable(
    ['WHEN', 'ACTION', 'ACTOR', 'NOTE'],
    actions.map(({ actedAt, action, actor, note }) => [actedAt, action, actor, note]),
  )
  for (const { actedAt, actor, changes } of actions) {
    if (!changes) continue
    printLine()
    printLine(`Edited by ${actor} at ${actedAt}`)
    printChanges(changes)
  }
}

function printSection(title: string, text?: string | null): void {
  if (!text) return
  printLine()
  printLine(title)
  printBlock(text)
}
