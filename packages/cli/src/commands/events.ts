import { type EventDefinition, listEvents } from '@tandem/outbox/admin'
import { type Command, Option } from 'commander'
import { toAsyncApi } from '../contracts/asyncapi.ts'
import {
  type DatabaseOptions,
  operatorCommand,
  reportUnreachable,
  withDatabases,
} from '../operator/databases.ts'
import { printJson, printLine, printTable } from '../operator/terminal.ts'

export function eventsCommand(): Command {
  return operatorCommand('events', 'List who sends and who takes each type of event')
    .addOption(new Option('--asyncapi', 'print an AsyncAPI 3 document').conflicts('json'))
    .action((options: DatabaseOptions & { asyncapi?: boolean }) =>
      withDatabases(options, async (databases) => {
        const { events, unreachable } = await listEvents(databases)
        reportUnreachable(unreachable)
        // The file is made to be committed, and an error may quote a database's address.
        const missing = unreachable.map(({ database }) => ({ database }))
        if (options.json) return printJson({ events, unreachable: missing })
        if (options.asyncapi) return printJson(toAsyncApi(events))
        if (events.length === 0) return printLine('No event has been recorded.')
        printTable(
          ['TYPE', 'SENT BY', 'TAKEN BY'],
          events.map(({ type, senders, subscribers }) => [
            type,
            joined(senders.map((sender) => label(sender.source, sender))),
            joined(subscribers.map((subscriber) => label(subscriber.subscription, subscriber))),
          ]),
        )
      }),
    )
}

const label = (name: string, { version, schema }: EventDefinition) =>
  `${name}${version === null ? '' : ` v${version}`}${schema === null ? ' (no schema)' : ''}`

const joined = (labels: string[]) => [...new Set(labels)].join(', ') || null
