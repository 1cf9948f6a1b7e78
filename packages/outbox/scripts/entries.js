/**
 * What users may import, and the module of each under src/. A new entry is one line here: the build then
 * rewrites `exports` and `typesVersions` in package.json, which you commit with it.
 */
export const entries = {
  '.': 'index',
  './admin': 'admin/index',
  './saga': 'saga/index',
  './nestjs': 'nestjs/index',
  './drizzle': 'database/clients/drizzle',
  './kysely': 'database/clients/kysely',
  './knex': 'database/clients/knex',
  './postgres': 'database/clients/postgres',
  './typeorm': 'database/clients/typeorm',
  './prometheus': 'prometheus/index',
  './testing': 'testing/index',
}
