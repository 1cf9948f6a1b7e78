// The `tandem` command, for anybody's databases. commands/ has a file for each command, operator/ what those on
// messages share, and stack/ the private servers of `tandem dev`. An application adds its own through an Extension.

import { createRequire } from 'node:module'
import { hidePasswords } from '@tandem/outbox'
import { Command, CommanderError } from 'commander'
import { checkCommand } from './commands/check.ts'
import { definitionsCommand } from './commands/definitions.ts'
import { devCommand } from './commands/dev.ts'
import { eraseCommand } from './commands/erase.ts'
import { eventsCommand } from './commands/events.ts'
import { fuseCommand } from './commands/fuse.ts'
import { heldCommand } from './commands/held.ts'
import { historyCommand } from './commands/history.ts'
import { inboxCommand } from './commands/inbox.ts'
import { migrateCommand } from './commands/migrate.ts'
import { outboxCommand } from './commands/outbox.ts'
import { reconcileCommand } from './commands/reconcile.ts'
import { relayCommand } from './commands/relay.ts'
import { sagaCommand } from './commands/saga.ts'
import { serveCommand } from './commands/serve.ts'
import { statusCommand } from './commands/status.ts'
import { streamCommand } from './commands/stream.ts'
import { traceCommand } from './commands/trace.ts'
import { errorLine } from './error-line.ts'
import type { Extension } from './extension.ts'
import { UsageError } from './usage-error.ts'

/** Runs the command line. Exit status 0 is fine, 1 is a finding or a failure, 2 is wrong usage. */
export async function runCli(extension: Extension = {}): Promise<void> {
  const program = new Command('tandem')
    .description('A transactional outbox for PostgreSQL and RabbitMQ')
    .version(createRequire(import.meta.url)('../package.json').version)
    // Otherwise `--note -V` would print the version, and do nothing.
    .enablePositionalOptions()
  extension.addCommands?.(program)
  program
    .addCommand(devCommand())
    .addCommand(migrateCommand(extension))
    .addCommand(serveCommand(extension))
    .addCommand(relayCommand())
    .addCommand(definitionsCommand())
    .addCommand(eventsCommand())
    .addCommand(checkCommand())
    .addCommand(statusCommand())
    .addCommand(outboxCommand())
    .addCommand(inboxCommand())
    .addCommand(heldCommand())
    .addCommand(fuseCommand())
    .addCommand(sagaCommand())
    .addCommand(streamCommand())
    .addCommand(traceCommand())
    .addCommand(historyCommand())
    .addCommand(reconcileCommand())
    .addCommand(eraseCommand())
  configure(program, extension)

  // A reader that has seen enough (`| head`) is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error
  })
  try {
    await program.parseAsync()
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2
    } else {
      console.error(`error: ${errorLine(error)}`)
      process.exitCode = error instanceof UsageError ? 2 : 1
    }
  }
}

/** Every command throws instead of exiting, and finds the extension among its options. */
function configure(command: Command, extension: Extension): void {
  command.exitOverride().setOptionValue('extension', extension)
  // Commander quotes an argument that it does not understand, which may be a URL.
  command.configureOutput({ outputError: (text, write) => write(hidePasswords(text)) })
  for (const subcommand of command.commands) configure(subcommand, extension)
}
