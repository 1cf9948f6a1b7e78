#!/usr/bin/env node
import { Command } from 'commander'
import { demoCommand } from './commands/demo.ts'
import { heldCommand } from './commands/held.ts'
import { inboxCommand } from './commands/inbox.ts'
import { migrateCommand } from './commands/migrate.ts'
import { outboxCommand } from './commands/outbox.ts'
import { reconcileCommand } from './commands/reconcile.ts'
import { relayCommand } from './commands/relay.ts'
import { serveCommand } from './commands/serve.ts'
import { statusCommand } from './commands/status.ts'
import { traceCommand } from './commands/trace.ts'
import { upCommand } from './commands/up.ts'
import { runProgram } from './run-program.ts'

const program = new Command('tandem').description('A transactional outbox for PostgreSQL and RabbitMQ')

program.addCommand(upCommand())
program.addCommand(demoCommand())
program.addCommand(migrateCommand())
program.addCommand(serveCommand())
program.addCommand(relayCommand())
program.addCommand(statusCommand())
program.addCommand(outboxCommand())
program.addCommand(inboxCommand())
program.addCommand(heldCommand())
program.addCommand(traceCommand())
program.addCommand(reconcileCommand())

await runProgram(program)
