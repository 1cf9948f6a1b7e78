// Tandem in a NestJS application: a module that owns one Tandem, finds the handlers among the providers, and starts and
// stops it with the application.

export type {
  BatchContext,
  CallContext,
  CompensationContext,
  HandlerContext,
  ResetContext,
} from '../inbox/handler.ts'
export type { MessageOf } from '../inbox/waiters.ts'
export { TandemHandler, type TandemHandlerOptions, TandemReadModel } from './handlers.ts'
export { type HealthOptions, type HealthResult, TandemHealth } from './health.ts'
export { TandemModule } from './module.ts'
export type { TandemModuleOptions } from './options.ts'
export { TandemService } from './service.ts'
