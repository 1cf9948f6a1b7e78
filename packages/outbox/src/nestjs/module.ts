import { ConfigurableModuleBuilder, type Provider } from '@nestjs/common'
import { ModulesContainer } from '@nestjs/core'
import { createWriteProbe } from '../database/write-probe.ts'
import { TandemHealth } from './health.ts'
import { Lifecycle } from './lifecycle.ts'
import type { TandemModuleOptions } from './options.ts'
import { createService, TandemService } from './service.ts'

const OPTIONS = Symbol('TandemModuleOptions')

// Factories, so that the library needs no decorators and no compiler setting of its own.
const providers: Provider[] = [
  { provide: TandemService, inject: [OPTIONS], useFactory: createService },
  {
    provide: Lifecycle,
    inject: [OPTIONS, TandemService, ModulesContainer],
    useFactory: (options, tandem, modules) => new Lifecycle(options, tandem, modules),
  },
  {
    provide: TandemHealth,
    inject: [OPTIONS, TandemService, Lifecycle, ModulesContainer],
    useFactory: (options, tandem, lifecycle, modules) =>
      new TandemHealth(tandem, createWriteProbe(options.db.pool), lifecycle, modules),
  },
]

const { ConfigurableModuleClass } = new ConfigurableModuleBuilder<TandemModuleOptions>({
  optionsInjectionToken: OPTIONS,
})
  .setClassMethodName('forRoot')
  .setFactoryMethodName('createTandemOptions')
  .setExtras({}, (module) => ({
    ...module,
    global: true,
    providers: [...(module.providers ?? []), ...providers],
    exports: [TandemService, TandemHealth],
  }))
  .build()

/** Import `forRoot(options)` or `forRootAsync({ imports, inject, useFactory })` once, in the root module. */
export class TandemModule extends ConfigurableModuleClass {}
