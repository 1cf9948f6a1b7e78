import type {
  OnApplicationBootstrap,
  OnApplicationShutdown,
  OnModuleDestroy,
  OnModuleInit,
} from '@nestjs/common'
import type { ModulesContainer } from '@nestjs/core'
import { TandemError } from '../errors.ts'
import { subscribeHandlers } from './handlers.ts'
import type { TandemModuleOptions } from './options.ts'
import type { TandemService } from './service.ts'

/** Starts when every other module has started, and drains before any other is destroyed. */
export class Lifecycle
  implements OnModuleInit, OnApplicationBootstrap, OnModuleDestroy, OnApplicationShutdown
{
  running = false
  // A microservice that gets both `init()` and `listen()` runs each hook twice.
  #subscribed = false
  #started: Promise<void> | undefined

  constructor(
    private readonly options: TandemModuleOptions,
    private readonly tandem: TandemService,
    private readonly modules: ModulesContainer,
  ) {
    const [own, second] = [...modules.values()].filter((module) => module.hasProvider(Lifecycle))
    // Each would take every handler, and their inboxes would split one queue between them.
    if (second) throw new TandemError('invalid_option', 'Import TandemModule once: it is global')
    // Nest starts modules from the farthest to the root, and stops them in reverse. It counts a global one
    // as farthest, so handlers would outlive a database that closes in `onModuleDestroy`, as Prisma's often does.
    if (own) own.distance = -1
  }

  onModuleInit(): void {
    if (this.#subscribed) return
    this.#subscribed = true
    subscribeHandlers(this.tandem, this.modules, this.options.subscriptions)
  }

  onApplicationBootstrap(): Promise<void> {
    this.#started ??= this.#start()
    return this.#started
  }

  async #start(): Promise<void> {
    if (this.options.start === false) return
    try {
      await this.tandem.start()
      this.running = true
    } catch (error) {
      // Nest calls no shutdown hook after a failed start.
      await this.onModuleDestroy()
      throw error
    }
  }

  /** Requests that are still being answered can enqueue after this. The next relay publishes for them. */
  async onModuleDestroy(): Promise<void> {
    this.running = false
    await this.tandem.stop()
  }

  async onApplicationShutdown(): Promise<void> {
    const { endPool, db } = this.options
    if (endPool && !db.pool.ending) await db.pool.end()
  }
}
