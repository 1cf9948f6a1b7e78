import {
  connectionSettings,
  createService,
  databaseTls,
  databaseTlsSettings,
  httpSettings,
  readSettings,
  StartupError,
  setting,
} from '@tandem/service'
import { nameActors, userOf } from './actors.ts'
import { addApiRoutes } from './api-routes.ts'
import { guardBrowsers } from './browser-guards.ts'
import { openDatabase } from './databases.ts'
import { servePage } from './serve-page.ts'
import { describeSetup, type PageOptions, type Setup } from './setup.ts'

export const consoleSettings = {
  ...httpSettings(3002),
  DATABASE_POOL_SIZE: connectionSettings.DATABASE_POOL_SIZE,
  ...databaseTlsSettings,
  ADMIN_TOKEN: setting.token,
  VIEWER_TOKEN: setting.token,
  USER_HEADER: setting.optional(
    setting.matching(
      /^(?!(authorization|cookie)$)[\w-]+$/i,
      'the name of a header, such as X-Forwarded-User',
    ),
  ),
  BASE_PATH: setting.withDefault(
    // Under /api, the page /api/history could not be told from the API's route of that name.
    setting.matching(/^(?!\/api\/?$)(\/[\w~-][\w.~-]*)*\/?$/, 'a path other than /api, such as /tandem'),
    '/',
  ),
}

/** Serves the operator's API and page for these database URLs, by name, until SIGINT or SIGTERM. */
export async function serve(
  urls: Map<string, string>,
  page: PageOptions = {},
  env = process.env,
): Promise<void> {
  const settings = readSettings(consoleSettings, env)
  const { ADMIN_TOKEN, VIEWER_TOKEN, USER_HEADER } = settings
  if (VIEWER_TOKEN && VIEWER_TOKEN === ADMIN_TOKEN)
    throw new StartupError('VIEWER_TOKEN must differ from ADMIN_TOKEN')
  if (USER_HEADER && !ADMIN_TOKEN && !VIEWER_TOKEN)
    throw new StartupError('USER_HEADER needs ADMIN_TOKEN or VIEWER_TOKEN, since anybody can send a header')
  const setup = describeSetup([...urls.keys()], page)
  const token = { name: 'ADMIN_TOKEN', value: ADMIN_TOKEN, viewer: VIEWER_TOKEN }
  const basePath = settings.BASE_PATH.replace(/\/$/, '')
  const { app, run } = await createService({ name: 'console', env, settings, token, basePath })
  const poolOptions = { max: settings.DATABASE_POOL_SIZE, ssl: databaseTls(settings) }
  const databases = [...urls].map(([name, url]) => openDatabase(name, url, poolOptions))

  guardBrowsers(app)
  if (USER_HEADER) nameActors(app, USER_HEADER)
  app.get('/api/setup', ({ viewer, raw }): Setup => {
    const user = USER_HEADER ? userOf(raw, USER_HEADER) : undefined
    return { ...setup, user: user ?? null, viewer: viewer ?? (USER_HEADER !== undefined && !user) }
  })
  addApiRoutes(app, databases, page)
  await servePage(app, basePath)

  await run({
    // An outage is when the console is wanted most, so neither its start nor its readiness needs a database.
    start: async () => {},
    needs: {},
    async close() {
      await Promise.all(databases.map(({ pool }) => pool.end()))
    },
  })
}
