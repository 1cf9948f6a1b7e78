import { Command } from 'commander'

export function relayCommand(): Command {
  return new Command('relay')
    .description('Run the relay alone: publish the outbox of DATABASE_URL to AMQP_URL')
    .option('--source <name>', "the service's name, under which its messages go out (default: TANDEM_SOURCE)")
    .option(
      '--topology <file>',
      'in its place, a JSON file that may name queues too (default: TOPOLOGY_FILE)',
    )
    .action(async (flags: { source?: string; topology?: string }) => {
      const { serve } = await import('@tandem/relay')
      await serve(process.env, flags)
    })
}
