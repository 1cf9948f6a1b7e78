import { Command } from 'commander'

export function upCommand(): Command {
  return new Command('up')
    .description('Run the whole stack on this machine, with its own PostgreSQL and RabbitMQ')
    .option('--json', 'write the log as JSON lines', false)
    .addHelpText(
      'after',
      '\nTANDEM_HOME (.tandem) holds the data. TANDEM_PORT (3000) is the first of its ports.',
    )
    .action(async (options: { json: boolean }) => {
      const { runShop } = await import('../up/run-shop.ts')
      await runShop(options)
    })
}
