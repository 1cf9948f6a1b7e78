import { Command, Option } from 'commander'
import { loadService } from '../load-service.ts'
import { findStackFile } from '../stack-file.ts'
import { UsageError } from '../usage-error.ts'

interface Options {
  databaseUrl?: string
  service?: 'orders' | 'points'
  print?: boolean
  json?: boolean
}

export function migrateCommand(): Command {
  return new Command('migrate')
    .description('Install or upgrade the tandem schema in a database')
    .option('--database-url <url>', 'the database (default: DATABASE_URL)')
    .addOption(
      new Option(
        '--service <name>',
        "also that service's own tables; by default in the running stack",
      ).choices(['orders', 'points']),
    )
    .addOption(
      new Option('--print', 'print the SQL of the tandem schema instead').conflicts(['service', 'json']),
    )
    .option('--json', 'print the names of the applied migrations as JSON')
    .action(async (options: Options) => {
      const library = await import('@tandem/outbox')
      if (options.print) return console.log(await library.migrationSql())

      const url = chooseDatabase(options)
      const { migrate } = options.service ? await loadService[options.service]() : library
      const applied = await migrate(url)
      if (options.json) return console.log(JSON.stringify({ applied }))
      console.log(applied.map((name) => `Applied ${name}`).join('\n') || 'Already up to date.')
    })
}

function chooseDatabase({ databaseUrl, service }: Options): string {
  const url =
    databaseUrl ?? (service && findStackFile()?.[`${service}DatabaseUrl`]) ?? process.env.DATABASE_URL
  if (url === undefined) throw new UsageError('Name the database with --database-url or DATABASE_URL.')
  if (!/^postgres(ql)?:\/\//.test(url)) throw new UsageError('The database must be a postgres:// URL.')
  return url
}
