#!/usr/bin/env node
// The `tandem` command of the whole package: the product's, with the shop added as any application would be.
import { runCli } from '@tandem/cli'
import { reconcileBooks } from './books/reconcile-books.ts'
import { demoCommand } from './commands/demo.ts'
import { upCommand } from './commands/up.ts'
import { loadService } from './load-service.ts'
import { findShopStack, noStack } from './stack-file.ts'

await runCli({
  addCommands: (program) => program.addCommand(upCommand()).addCommand(demoCommand()),
  services: loadService,
  databaseSettings: { orders: 'ORDERS_DATABASE_URL', points: 'POINTS_DATABASE_URL' },
  findStack() {
    const stack = findShopStack()
    if (!stack) return undefined
    const { ordersDatabaseUrl: orders, pointsDatabaseUrl: points, amqpUrl } = stack
    return { databases: { orders, points }, amqpUrl }
  },
  noDatabaseHint: noStack(),
  reconcile: reconcileBooks,
  console: async (databases) => (await import('./order-links.ts')).orderLinks(databases),
})
