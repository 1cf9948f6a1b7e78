import { Logger as NestLogger } from '@nestjs/common'
import { TandemError } from '../errors.ts'
import { migrate } from '../migrations/schema.ts'
import { requireKnownOptions } from '../options.ts'
import { createTandem, type Tandem } from '../tandem.ts'
import { MODULE_OPTIONS, type TandemModuleOptions } from './options.ts'

export interface TandemService<Tx = unknown, Client = unknown> extends Tandem<Tx, Client> {}

/** The application's Tandem. Nest injects by class, so this one names the result of `createTandem`. */
// biome-ignore lint/correctness/noUnusedVariables: the interface above uses them
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: it is abstract, and `createService` supplies every member
export abstract class TandemService<Tx, Client> {}

export async function createService(given: TandemModuleOptions): Promise<TandemService> {
  if (!given?.db) throw new TandemError('invalid_option', 'TandemModule needs db, such as fromPg(pool)')
  requireKnownOptions('TandemModule', given, MODULE_OPTIONS)
  const { subscriptions, migrate: migrates, start, endPool, ...rest } = given
  const options = { ...rest, logger: given.logger ?? new NestLogger('Tandem') }
  const service = createTandem(options)
  // Providers have been given the client itself, some of them before this module was made.
  options.db.joinInPlace?.()
  if (migrates) await migrate(options.db.pool)
  return service
}
