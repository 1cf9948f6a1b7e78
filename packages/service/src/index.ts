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
