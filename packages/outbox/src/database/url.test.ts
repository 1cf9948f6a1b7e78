import fc from 'fast-check'
import pg from 'pg'
import { expect, test } from 'vitest'
import { connectionOptions } from './url.ts'

const passwords = fc.string({ unit: fc.constantFrom(...'x1ö密,/?#@:%&=+ []\\'), minLength: 1 })

test.each([
  ['db:5432/shop', 'db'],
  ['db/shop?sslmode=disable', 'db'],
  ['/shop?host=/run/postgresql', '/run/postgresql'],
  ['%2Frun%2Fpostgresql/shop', '/run/postgresql'],
])('a password before %s is read whether it is escaped or pasted', (place, host) => {
  const read = (written) => connectionOptions(`postgres://me:${written}@${place}`)
  const property = fc.property(passwords, (password) => {
    const expected = { user: 'me', password, host, database: 'shop' }
    expect(read(encodeURIComponent(password))).toMatchObject(expected)
    expect(read(password.replace(/%(?=11)/g, '%25'))).toMatchObject(expected)
  })
  fc.assert(property, { seed: 1, numRuns: 2000, examples: [['ö 100%']] })
})

test('a client key that pg has hidden is still added to the TLS options of a URL', () => {
  const ssl = { key: 'secret', cert: 'mine' }
  new pg.Client({ ssl })
  const options = connectionOptions({ connectionString: 'postgres://db/shop?sslmode=no-verify', ssl })
  expect(options.ssl).toEqual({ key: 'secret', cert: 'mine', rejectUnauthorized: false })
})

test.each(['sslrootcert=system', 'sslmode=require&sslrootcert=system', 'sslrootcert=system&sslmode=disable'])(
  '%s verifies the server by the public CAs',
  (settings) => {
    const { ssl, Client } = connectionOptions(`postgres://me:secret@db/shop?${settings}`)
    expect([ssl, Client]).toEqual([{}, undefined])
  },
)

test('sslmode=prefer beside a CA insists on verified TLS', () => {
  const connectionString = 'postgres://db/shop?sslmode=prefer'
  const { ssl, Client } = connectionOptions({ connectionString, ssl: { ca: 'ours' } })
  expect([ssl, Client]).toEqual([{ ca: 'ours' }, undefined])
})
