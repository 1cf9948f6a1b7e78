import { Argument, Command } from 'commander'
import { loadService } from '../load-service.ts'

export function serveCommand(): Command {
  return new Command('serve')
    .description('Run one service alone, configured by HOST, PORT, DATABASE_URL and AMQP_URL')
    .addArgument(new Argument('<service>').choices(Object.keys(loadService)))
    .action(async (service: keyof typeof loadService) => {
      const { serve } = await loadService[service]()
      await serve(process.env)
    })
}
