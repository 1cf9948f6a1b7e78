import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'
import { beforeAll, expect, inject, test } from 'vitest'
import { createDatabase, queryOnce } from '../../../../test/support/database.ts'
import { ownPostgres } from '../../../../test/support/own-servers.ts'
import { createCertificates } from '../../../../test/support/secure-servers.ts'
import { createFixture, Ping, until } from '../../test/fixture.ts'
import { createPool, fromPg, isDatabaseFault, migrate } from '../index.ts'

const RULES = `
  local all all scram-sha-256
  hostssl all client 127.0.0.1/32 cert
  host all postgres,rotating 127.0.0.1/32 scram-sha-256`

let server
let certificates
let sockets
let port

beforeAll(async () => {
  certificates = createCertificates()
  sockets = mkdtempSync(join(tmpdir(), 'tandem-socket-'))
  // The server may run as another user.
  chmodSync(sockets, 0o777)
  writeFileSync(join(sockets, 'hba.conf'), RULES, { mode: 0o644 })
  const files = ['ca.pem', 'server.pem', 'server.key'].map((name) => [name, certificates.read(name)])
  server = await ownPostgres({
    files: Object.fromEntries(files),
    settings: {
      ssl: 'on',
      ssl_ca_file: '../ca.pem',
      ssl_cert_file: '../server.pem',
      ssl_key_file: '../server.key',
      hba_file: join(sockets, 'hba.conf'),
      unix_socket_directories: sockets,
    },
  })
  port = Number(new URL(server.url).port)
  await queryOnce(server.url, `create user client superuser; create user rotating superuser password 'first'`)
  return async () => {
    await server.remove()
    certificates.remove()
    rmSync(sockets, { recursive: true })
  }
})

/** Migrates, relays and handles through one pool, so that each kind of connection has to get in. */
async function carryAMessage(open, meanwhile = async (_database) => {}, adminUrl = server.url) {
  const { name } = await createDatabase(adminUrl)
  const f = await createFixture()
  const pool = f.endAfterwards(open(name))
  await migrate(pool)
  const handled = []
  const tandem = f.tandem({ db: fromPg(pool) })
  tandem.subscription('main').on(Ping, { handle: ({ data }) => handled.push(data.n) })
  await f.relay({}, { pool })
  await tandem.start()
  await meanwhile(name)
  await until(() => tandem.transaction((_tx, { enqueue }) => enqueue(Ping, { n: 1 }, { id: 'one' })))

  await until(() => handled.length > 0)
  const listening = `select from pg_stat_activity where datname = $1 and query like 'listen %'`
  await until(async () => (await queryOnce(adminUrl, listening, [name])).length === 2)
  return f.logs.filter(({ level }) => level !== 'info')
}

const at = (user, database) => `postgres://${user}@127.0.0.1:${port}/${database}`
const tls = () => ({
  ca: certificates.read('ca.pem'),
  cert: certificates.read('client.pem'),
  key: certificates.read('client.key'),
})
const inUrl = () =>
  `sslmode=verify-full&sslrootcert=${certificates.path('ca.pem')}` +
  `&sslcert=${certificates.path('client.pem')}&sslkey=${certificates.path('client.key')}`
const password = () => new URL(server.url).password

test.each([
  ['certificates as options', (name) => createPool(at('client', name), { ssl: tls() })],
  [
    'certificates beside sslmode',
    (name) => createPool(`${at('client', name)}?sslmode=verify-full`, { ssl: tls() }),
  ],
  ['certificates in the URL', (name) => createPool(`${at('client', name)}?${inUrl()}`)],
  [
    "certificates on the application's pool",
    (database) => new pg.Pool({ host: '127.0.0.1', port, user: 'client', database, ssl: tls() }),
  ],
  [
    'a socket as a setting',
    (name) => createPool(`postgres://postgres:${password()}@/${name}?host=${sockets}&port=${port}`),
  ],
  [
    'a socket as the host',
    (name) => createPool(`postgres://postgres:${password()}@${encodeURIComponent(sockets)}:${port}/${name}`),
  ],
  [
    "a socket on the application's pool",
    (database) => new pg.Pool({ host: sockets, port, user: 'postgres', password: password(), database }),
  ],
])('every connection gets in with %s', async (_how, open) => {
  expect(await carryAMessage(open)).toEqual([])
})

test.each(['prefer', 'allow'])(
  'sslmode=%s uses TLS where the server has it, and gets in where not',
  async (mode) => {
    const open = (url, name) =>
      createPool(Object.assign(new URL(url), { pathname: name, search: `sslmode=${mode}` }).href)
    const secure = open(server.url, 'postgres')
    const { rows } = await secure.query('select ssl from pg_stat_ssl where pid = pg_backend_pid()')
    await secure.end()
    expect(rows).toEqual([{ ssl: true }])

    const plainUrl = inject('databaseUrl')
    expect(await carryAMessage((name) => open(plainUrl, name), undefined, plainUrl)).toEqual([])
  },
)

test('sslrootcert=system refuses a server whose CA is not public', async () => {
  await expect(migrate(`${server.url}?sslrootcert=system`)).rejects.toThrow(/certificate/)
})

test.each([
  ['createPool', (name, password) => createPool(at('rotating:stale', name), { password })],
  [
    'pg.Pool',
    (database, password) => new pg.Pool({ host: '127.0.0.1', port, user: 'rotating', database, password }),
  ],
])('the password function of a %s is asked again once the password has changed', async (_pool, open) => {
  let current
  const rotate = async (to) => {
    await queryOnce(server.url, `alter user rotating password '${to}'`)
    current = to
  }
  await rotate('first')
  const logs = await carryAMessage(
    (name) => open(name, async () => current),
    async (name) => {
      await rotate('second')
      await queryOnce(
        server.url,
        'select pg_terminate_backend(pid) from pg_stat_activity where datname = $1',
        [name],
      )
    },
  )
  expect(logs.filter(({ level }) => level === 'error')).toEqual([])
})

test.each([
  ['an unknown CA', { ca: undefined }, /certificate/],
  ['no client certificate', { cert: undefined, key: undefined }, /requires a valid client certificate/],
])('%s is refused, with its reason', async (_what, lacking, reason) => {
  const pool = createPool(at('client', 'postgres'), { ssl: { ...tls(), ...lacking } })
  const error = await pool.query('select').catch((thrown) => thrown)
  await pool.end()

  expect(error.message).toMatch(reason)
  expect(error).toSatisfy(isDatabaseFault)
})
