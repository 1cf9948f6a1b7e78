import { Command } from 'commander'

export function relayCommand(): Command {
  return new Command('relay')
    .description('Run the relay alone: publish the outbox of DATABASE_URL to AMQP_URL')
    .option('--topology <file>', 'JSON file of the exchange and subscriptions (default: TOPOLOGY_FILE)')
    .action(async ({ topology }: { topology?: string }) => {
      const { serve } = await import('@tandem/relay')
      await serve(process.env, topology)
    })
}
