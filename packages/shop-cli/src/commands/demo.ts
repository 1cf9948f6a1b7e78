import { Command } from 'commander'
import { readShopStack } from '../stack-file.ts'

export function demoCommand(): Command {
  return new Command('demo')
    .description(
      'show orders earning points, retried, compensated and waiting for payment, on the running stack',
    )
    .option(
      '--orders <file>',
      'instead, place a JSON Lines file of { "idempotencyKey", "body" } and print totals',
    )
    .option('--json', 'print JSON')
    .action(async ({ orders, json = false }: { orders?: string; json?: boolean }) => {
      const stack = readShopStack()
      if (orders === undefined) await (await import('../demo/show-stories.ts')).showStories(stack, json)
      else await (await import('../demo/place-file.ts')).placeFile(stack, orders, json)
    })
}
