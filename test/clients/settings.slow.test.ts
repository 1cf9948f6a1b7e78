import { isDatabaseFault, sqlState } from '@tandem/outbox'
import { describe, expect, onTestFinished, test } from 'vitest'
import { uniqueName } from '../support/database.ts'
import { until } from '../support/until.ts'
import { clients, POOL_SIZE } from './clients.ts'
import { Note, useRig } from './rig.ts'

// What the application and its administrator have set, and what the server becomes.

const SETTINGS = {
  lock_timeout: '7s',
  statement_timeout: '8min',
  idle_in_transaction_session_timeout: '9min',
  default_transaction_isolation: 'repeatable read',
}
const setOnDatabase = Object.entries(SETTINGS).map(([name, to]) => `alter database $DB set ${name} = '${to}'`)

describe.each(Object.entries(clients))('%s', (name, connect) => {
  describe('with settings of its own', () => {
    const rig = useRig(connect, { prepare: setOnDatabase.join(';') })

    test('transactions and handlers run with them, and leave them as they were', async () => {
      const columns = Object.keys(SETTINGS).map((setting) => `current_setting('${setting}') as ${setting}`)
      const seen = []
      const look = async (tx) => {
        const text = `select ${columns}, current_setting('transaction_isolation') as level`
        seen.push(...(await rig.run(tx, text)).map(Object.values))
      }
      await rig.tandem.transaction(async (tx, { enqueue }) => enqueue(Note, 'a').then(() => look(tx)))
      await rig.handle(look)
      await rig.ownTransaction(look)

      const chosen = {
        lock_timeout: '2s',
        statement_timeout: '10s',
        idle_in_transaction_session_timeout: '20s',
      }
      const expected = { ...SETTINGS, ...(name.endsWith('createPool') && chosen), level: 'repeatable read' }
      expect(seen).toEqual(Array(3).fill(Object.values(expected)))
    })

    test('a handler under row-level security writes for its tenant, and replies with the least grants', async () => {
      const role = uniqueName('tenant')
      await rig.rows(`
        create role ${role};
        create table notes (tenant text);
        alter table notes enable row level security;
        create policy own on notes using (tenant = current_setting('app.tenant'));
        grant insert on notes to ${role};
        grant usage on schema tandem to ${role};
        grant select, insert, update on tandem.key_locks to ${role};
        grant select (message_id), insert on tandem.outbox to ${role};
        grant select (message_id, status), insert on tandem.held to ${role}`)
      onTestFinished(() => rig.rows(`drop owned by ${role}; drop role ${role}`).then(() => {}))
      const writeFor =
        (tenant) =>
        async (tx, { enqueue }) => {
          await rig.run(tx, `set local role ${role}`)
          await rig.run(tx, `set local app.tenant = 'north'`)
          await rig.run(tx, `insert into notes values ('${tenant}')`)
          await enqueue(Note, tenant)
          await enqueue(Note, 'later', { deliverAt: new Date() })
        }

      expect(await rig.handle(writeFor('north'))).toMatchObject({ status: 'done', attempts: 1 })
      await rig.tandem.transaction(writeFor('north'))
      expect(await rig.handle(writeFor('south'))).toMatchObject({
        status: 'compensated',
        lastError: expect.stringContaining('row-level security'),
      })
      expect(await rig.column('select tenant from notes')).toEqual(['north', 'north'])
      expect(await rig.sent()).toEqual(['north', 'north', 'retries_exhausted'])
    })

    test('connections that a failover has left read-only are replaced', async () => {
      const write = () => rig.tandem.transaction((_tx, { enqueue }) => enqueue(Note, 'a'))
      const demote = (tx) => rig.run(tx, 'set default_transaction_read_only = on')
      await Promise.all(Array.from({ length: POOL_SIZE }, () => rig.tandem.transaction(demote)))

      const refusals = []
      await until(() => write().catch((error) => void refusals.push(sqlState(error))))
      expect(new Set(refusals)).toEqual(new Set(['25006']))
      expect(refusals.length).toBeLessThanOrEqual(POOL_SIZE)
    })
  })

  describe.skipIf(name.endsWith('postgres.js'))("with pg's query_timeout", () => {
    const rig = useRig(connect, { route: (url) => `${url}?query_timeout=500` })

    test('a statement that outlasts it leaves no connection in mid-transaction', async () => {
      const error = await rig.tandem
        .transaction(async (tx) => {
          await rig.write(tx, 'undone')
          await rig.run(tx, 'select pg_sleep(60) is null')
        })
        .catch((thrown) => thrown)
      expect(error).toSatisfy(isDatabaseFault)

      const open = `select pid from pg_stat_activity
                    where datname = current_database() and xact_start is not null and pid <> pg_backend_pid()`
      await until(async () => (await rig.column(open)).length === 0, { timeoutMs: 3000 })
      await rig.tandem.transaction((tx) => rig.write(tx, 'next'))
      expect(await rig.effects()).toEqual(['next'])
    })
  })
})
