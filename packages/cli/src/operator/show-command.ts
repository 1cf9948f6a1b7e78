import type { DetailOf, Table } from '@tandem/outbox/admin'
import type { Command } from 'commander'
import { askEach, type DatabaseOptions, operatorCommand, withDatabases } from './databases.ts'
import { printBlock, printJson, printLine, printTable } from './terminal.ts'

type Detail = { database: string } & DetailOf[Table] & Partial<Pick<DetailOf['inbox'], 'raw' | 'failures'>>

export function showCommand(table: Table): Command {
  return operatorCommand('show', 'Show a message with its payload, errors and manual actions')
    .argument('<id>', 'message id')
    .action((id: string, options: DatabaseOptions) =>
      withDatabases(options, async (databases) => {
        const { answers, unreachable } = await askEach(databases, ({ admin }) => admin.show(table, id))
        const items = answers.flatMap(({ database, answer }) =>
          answer.map((row) => ({ database: database.name, ...row })),
        )
        if (items.length === 0 && unreachable.length > 0) return
        if (items.length === 0) throw new Error(`There is no message ${id} in tandem.${table}`)
        if (!options.json) return items.forEach(printDetail)
        printJson({ items: items.map((item) => ({ ...item, data: JSON.parse(item.payload ?? 'null') })) })
      }),
    )
}

function printDetail(
  { payload, raw, failures = [], actions, allowed, lastError, ...fields }: Detail,
  index: number,
): void {
  if (index > 0) printLine()
  const rows = Object.entries({ ...fields, allowedActions: allowed.join(', ') || 'none' })
    .filter(([, value]) => value !== null)
    .map(([name, value]) => [name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`), String(value)])
  printTable(null, rows)

  printSection('Payload', payload)
  printSection('As delivered', raw)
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
}

function printSection(title: string, text?: string | null): void {
  if (!text) return
  printLine()
  printLine(title)
  printBlock(text)
}
