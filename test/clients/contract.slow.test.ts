import pg from 'pg'
import { beforeAll, describe, inject } from 'vitest'
import { PGBOUNCER } from '../support/extra-programs.ts'
import { startPgBouncer } from '../support/pgbouncer.ts'
import { clients, POOL_SIZE } from './clients.ts'
import { contract } from './contract.ts'
import { useRig } from './rig.ts'

// The contract again, in the least friendly surroundings that an application may bring.
const prepare = `alter database $DB set default_transaction_isolation = serializable`

beforeAll(() => {
  const { builtins } = pg.types
  for (const name of ['INT4', 'INT8', 'FLOAT8', 'JSON', 'JSONB', 'TIMESTAMPTZ']) {
    pg.types.setTypeParser(builtins[name], (text) => `${text}`)
  }
  pg.types.setTypeParser(builtins.BOOL, (text) => (text === 't' ? 'yes' : 'no'))
})

describe.each(Object.entries(clients))('%s, serializable and with other type parsers', (_name, connect) => {
  contract(useRig(connect, { prepare }))
})

describe.skipIf(!PGBOUNCER.path)('behind PgBouncer', () => {
  let bouncer
  beforeAll(async () => {
    // One more than the application's pool, for reads beside transactions that hold all of that.
    bouncer = await startPgBouncer(inject('databaseUrl'), POOL_SIZE + 1)
    return bouncer.stop
  })
  describe.each(Object.entries(clients))('%s', (_name, connect) => {
    contract(useRig(connect, { prepare, route: (url) => bouncer.route(url) }))
  })
})
