// A read model as a process of its own. Its rows depend on the order of each key's messages, and show any repeat.
// It kills itself in its reset, or after some number of runs, with the transaction open.
import { createPool, createTandem, defineEvent, fromPg } from '@tandem/outbox'

const { databaseUrl, amqpUrl, exchange, diesIn } = JSON.parse(process.env.READ_MODEL_OPTIONS ?? '')
const Ping = defineEvent('ping', { type: 'object' })
const Pong = defineEvent('pong', { type: 'object' })
const logger = { debug() {}, info() {}, warn() {}, error() {} }
const db = fromPg(createPool(databaseUrl))
const tandem = createTandem({ db, source: 'test', amqpUrl, exchange, logger, leaseMs: 1000 })
const reach = (place) => place === diesIn && process.kill(process.pid, 'SIGKILL')
let runs = 0

async function reset({ tx }) {
  await tx.query('truncate digests')
  reach('reset')
}

tandem.subscription('main', { reset, shareCommits: true }).on(Ping, async ({ data }, { tx, enqueue }) => {
  await tx.query(
    'insert into digests values ($1, md5($2)) on conflict (key) do update set digest = md5(digests.digest || $2)',
    [data.key, data.n],
  )
  await enqueue(Pong, data)
  reach(++runs)
})
await tandem.start()
