import { createService, httpSettings, readSettings, setting } from '@tandem/service'
import { addApiRoutes } from './api-routes.ts'
import { guardBrowsers } from './browser-guards.ts'
import { databaseSettings, openDatabases } from './databases.ts'
import { servePage } from './serve-page.ts'

/** Serves the operator's API and page until SIGINT or SIGTERM. */
export async function serve(env = process.env): Promise<void> {
  const settings = readSettings(
    { ...httpSettings(3002), ...databaseSettings, ADMIN_TOKEN: setting.token },
    env,
  )
  const token = { name: 'ADMIN_TOKEN', value: settings.ADMIN_TOKEN }
  const { app, run } = await createService({ name: 'console', env, settings, token })
  const databases = openDatabases(settings)

  guardBrowsers(app)
  addApiRoutes(app, databases)
  await servePage(app)

  await run({
    // An outage is when the console is wanted most, so neither its start nor its readiness needs a database.
    start: async () => {},
    needs: {},
    async close() {
      await Promise.all(databases.map(({ pool }) => pool.end()))
    },
  })
}
