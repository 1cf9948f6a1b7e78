import { fileURLToPath } from 'node:url'
import { createPool } from '@tandem/outbox'
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished } from 'vitest'
import { launchBrowser } from './browser.ts'
import { startConsole } from './console.ts'
import { createMigratedDatabase } from './database.ts'
import { storeInInbox } from './stored-inbox.ts'

const ADOPTER_CLI = fileURLToPath(new URL('adopter-cli.js', import.meta.url))
const NAMES = ['billing', 'mail', 'stock']

/** An adopter's console on three databases, and for each test empty tables and a new page. No service runs. */
export function useConsole() {
  const databases = {}
  let browser
  let faults
  const t = {
    page: undefined,
    server: undefined,
    urlOf: (name) => databases[name].url,
    /** Another console, until the test ends. */
    async startOther(env) {
      const other = await t.start(env)
      onTestFinished(() => other.stop())
      return other
    },
    /** An action through the API. */
    post: (path, data) => t.page.request.post(`${t.server.url}/api/databases/${path}`, { data }),
    start: (env = {}) =>
      startConsole(
        {
          ...Object.fromEntries(
            NAMES.map((name) => [`TANDEM_DATABASE_${name.toUpperCase()}`, databases[name].url]),
          ),
          ...env,
        },
        [],
        ADOPTER_CLI,
      ),
    sql: async (name, text, ...values) => (await databases[name].pool.query(text, values)).rows,
    open: (path) => t.page.goto(t.server.url + path),
    see: (text, within = t.page) => within.getByText(text).first().waitFor(),
    press: (name) => t.page.getByRole('button', { name, exact: true }).first().click(),
    dialog: () => t.page.getByRole('dialog'),
    async confirm(note = '') {
      await t.dialog().locator('[type=submit]:enabled').waitFor()
      await t.page.getByLabel('Your name').fill('on-call')
      await t.dialog().getByLabel('Note').fill(note)
      await t.page.keyboard.press('Enter')
    },
    /** Each row is an invoice for `mailer`, pending unless it says otherwise. */
    receive: (rows, name = 'mail') =>
      t.sql(
        name,
        storeInInbox(
          'subscription, source, message_id, correlation_id, type, key, ordered, data, size_bytes, status, last_error, parked_reason, compensation_reason, finished_at',
          `select 'mailer', 'billing', id, id, 'invoice.issued', coalesce(key, id), true, '{}', 2, coalesce(status, 'pending'), error,
                case when status = 'parked' then 'rejected' end, case when status = 'compensated' then 'retries_exhausted' end,
                case when status in ('done', 'compensated') then now() end
         from jsonb_to_recordset($1) r (id text, key text, status text, error text)`,
        ),
        JSON.stringify(rows),
      ),
  }

  beforeAll(async () => {
    for (const name of NAMES) {
      const database = await createMigratedDatabase()
      databases[name] = { ...database, pool: createPool(database.url) }
    }
    ;[t.server, browser] = await Promise.all([t.start(), launchBrowser()])
  })
  afterAll(async () => {
    await Promise.all([browser?.close(), t.server?.stop()])
    for (const { pool, drop } of Object.values(databases)) await pool.end().then(drop)
  })
  beforeEach(async () => {
    for (const { pool } of Object.values(databases)) {
      await pool.query(`
        delete from tandem.inbox_lanes; delete from tandem.inbox_troubles; delete from tandem.inbox_outcomes;
        delete from tandem.inbox_messages; delete from tandem.held; delete from tandem.actions; delete from tandem.processes;
        delete from tandem.subscriptions`)
    }
    await t.sql(
      'mail',
      `insert into tandem.subscriptions values ('mailer', '{invoice.issued}', '{invoice.issued}', true)`,
    )
    t.page = await browser.newPage({ ignoreHTTPSErrors: true })
    faults = []
    t.page.on('pageerror', (error) => faults.push(error.message))
    t.page.on(
      'console',
      (entry) => /Content Security Policy|Trusted/.test(entry.text()) && faults.push(entry.text()),
    )
  })
  afterEach(async () => {
    await t.page.close()
    expect(faults).toEqual([])
  })
  return t
}
