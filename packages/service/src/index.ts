// What each of our processes needs: settings, a log, an HTTP server with health and metrics, and an orderly stop.
// service.ts has the life of a process. It knows nothing of what the process is for.

export type { FastifyReply as Reply } from 'fastify'
export type { App } from './app.ts'
export { brokerOptions, connectionSettings, databaseTls, databaseTlsSettings } from './connections.ts'
export { openDatabase, type ServiceDatabase } from './database.ts'
export { awaitRoom } from './overload.ts'
export { pageParameters } from './paging.ts'
export { invalid, notFound, Problem } from './problem.ts'
export { createService, runMain } from './service.ts'
export {
  httpSettings,
  readSettings,
  type Setting,
  type SettingsOf,
  StartupError,
  setting,
} from './settings.ts'
export { readTopologyFile } from './topology-file.ts'
export { traceparentOf } from './tracing.ts'
