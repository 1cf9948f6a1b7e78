import { once } from 'node:events'
import { createServer } from 'node:https'
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from 'vitest'
import { createCertificates } from '../support/secure-servers.ts'
import { startServices } from '../support/services.ts'
import { newUser, shopAt } from '../support/shop.ts'
import { until } from '../support/until.ts'

const PAID = '{"state":"paid"}'
const certificates = createCertificates()
const keysOf = ({ read }) => ({ cert: read('server.pem'), key: read('server.key') })
const paths = []
let answer
const paymentSystem = createServer(keysOf(certificates), (request, response) => {
  paths.push(request.url.split('?')[0])
  answer(response)
})
let services
let shop

beforeAll(async () => {
  await once(paymentSystem.listen(0, '127.0.0.1'), 'listening')
  services = await startServices({
    databaseUrl: inject('databaseUrl'),
    amqpUrl: inject('amqpUrl'),
    roles: ['orders'],
    env: {
      PAYMENT_CHECK_URL: `https://127.0.0.1:${paymentSystem.address().port}/state`,
      PAYMENT_CHECK_AFTER_MS: '0',
      PAYMENT_CHECK_MAX: '1',
      NODE_EXTRA_CA_CERTS: certificates.path('ca.pem'),
    },
  })
  shop = shopAt(services)
})
afterAll(async () => {
  await services?.stop()
  paymentSystem.close().closeAllConnections()
  certificates.remove()
})

/** Places an unpaid order, and gives what its one check-back made of it. */
async function check(how) {
  answer = how
  const { id } = await shop.place(newUser(), 500, { payment: 'pending' })
  const checked = `SELECT status, last_error FROM tandem.held WHERE message_id = $1 AND status <> 'prepared'`
  const held = await until(async () => (await services.ordersDb.query(checked, [id])).rows[0])
  return { ...held, order: (await shop.order(id)).status }
}

const undecided = (error) => ({
  status: 'parked',
  order: 'awaiting_payment',
  last_error: expect.stringMatching(error),
})

// This comes first, since a connection that an earlier test had left open would still be trusted.
test('a certificate that nobody vouches for decides nothing', async () => {
  const strangers = createCertificates()
  paymentSystem.setSecureContext(keysOf(strangers))
  strangers.remove()
  onTestFinished(() => paymentSystem.setSecureContext(keysOf(certificates)))
  expect(await check((response) => response.end(PAID))).toEqual(undecided(/certificate/))
})

test('an answer over TLS counts, also in pieces or with a byte order mark', async () => {
  const inPieces = (response) =>
    response.write(`\ufeff${PAID.slice(0, 5)}`, () => response.end(PAID.slice(5)))
  expect(await check(inPieces)).toMatchObject({ status: 'committed', order: 'placed' })
})

test.each([
  ['never comes', () => {}, /outlasted 5000 ms/],
  ['stalls in its body', (response) => response.write(PAID), /outlasted 5000 ms/],
  [
    'is cut off',
    (response) => response.writeHead(200, { 'content-length': 99 }).write(PAID, () => response.destroy()),
    /terminated/,
  ],
  ['redirects', (response) => response.writeHead(302, { location: '/elsewhere' }).end(PAID), /redirect/],
  ['is an error page', (response) => response.writeHead(502).end('<h1>Bad gateway</h1>'), /answered 502/],
  ['is a login page', (response) => response.end('<h1>Sign in</h1>'), /Unexpected token in JSON/],
  ['is too large', (response) => response.write(PAID + ' '.repeat(100_000)), /over 65536 bytes/],
])('an answer that %s decides nothing, and says why', async (_, how, error) => {
  expect(await check(how)).toEqual(undecided(error))
  expect(paths).not.toContain('/elsewhere')
})
