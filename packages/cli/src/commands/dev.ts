import { Command, InvalidArgumentError } from 'commander'

/** Also a role's name and a part of a variable's. PostgreSQL keeps some names for itself. */
const DATABASE_NAME = /^(?!pg_|(postgres|template[01]|public|none)$)[a-z][a-z\d_]{0,62}$/

function addDatabase(name: string, names: string[] = []): string[] {
  if (DATABASE_NAME.test(name)) return [...new Set([...names, name])]
  throw new InvalidArgumentError(
    `Give a name that PostgreSQL does not use itself: a small letter, then up to 62 more, digits or "_".`,
  )
}

export function devCommand(): Command {
  return new Command('dev')
    .description('Run a command with a private PostgreSQL and RabbitMQ, a migrated database and the console')
    .usage('[options] [-- command...]')
    .argument('[command...]', 'gets DATABASE_URL and AMQP_URL; with none, the servers run until Ctrl-C')
    .option(
      '--database <name>',
      'a database to make, also given as NAME_DATABASE_URL; may be repeated (default: app)',
      addDatabase,
    )
    .passThroughOptions()
    .addHelpText(
      'after',
      '\nTANDEM_HOME (.tandem) keeps the data between runs. TANDEM_PORT is the first of its ports.',
    )
    .action(async (command: string[], { database }: { database?: string[] }) => {
      const { runDev } = await import('../stack/run-dev.ts')
      process.exitCode = await runDev(command, database)
    })
}
