export type { App } from './app.ts'
export { openDatabase, type ServiceDatabase } from './database.ts'
export { serveDocs } from './docs.ts'
export { hidePasswords } from './hide-passwords.ts'
export { measureBacklog, measureRelay, measureSubscriber, observeMessages } from './metrics.ts'
export { PageOf, type PageRequest, pageParameters, readCursor, toPage } from './paging.ts'
export { invalid, notFound, overloaded, Problem, problems, timedOut } from './problem.ts'
export { createService, runMain } from './service.ts'
export {
  connectionSettings,
  httpSettings,
  readSettings,
  type Setting,
  type SettingsOf,
  StartupError,
  setting,
  subscriberSettings,
} from './settings.ts'
export { takeTurns } from './take-turns.ts'
export { traceparentOf } from './tracing.ts'
