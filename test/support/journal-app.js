// The smallest application of the library: it writes a line for each message into a table with no
// constraint at all, so that nothing but the library stands between a fault and a second line.
import { createPool, createRelay, createTandem, defineEvent, fixed, fromPg } from '@tandem/outbox'

export const SOURCE = 'writer'
export const SUBSCRIPTION = 'journal'
export const JOURNAL_TABLE = 'create table journal (line bigserial, message_id text, outcome text)'

export const Noted = defineEvent(
  'noted',
  { type: 'object', required: ['key', 'note'] },
  {
    key: ({ key }) => key,
  },
)

/** How to open transactions and run SQL in them. */
export const pgDriver = { open: fromPg, run: (tx, sql, ...values) => tx.query(sql, values) }

export async function startJournalRelay({ databaseUrl, amqpUrl, exchange, logger }) {
  const pool = createPool(databaseUrl, { max: 4 })
  const topology = { source: SOURCE, exchange, subscriptions: [{ name: SUBSCRIPTION, types: [Noted.type] }] }
  return started(createRelay({ pool, amqpUrl, topology, logger }), pool)
}

/** `afterWrite(message, context)` is where a test makes the handler misbehave; `onBatch` makes it a batch handler. */
export async function startJournalWorker(options) {
  const { databaseUrl, amqpUrl, exchange, logger, leaseMs, timeoutMs, afterWrite, onBatch, batchSize } =
    options
  const { driver = pgDriver, retries = 0, delayMs = 10 } = options
  const pool = createPool(databaseUrl, { max: 6 })
  const tandem = createTandem({
    db: driver.open(pool),
    source: SUBSCRIPTION,
    amqpUrl,
    exchange,
    logger,
    leaseMs,
    observer: options.observer,
  })
  const write = (tx, messages, outcome) =>
    driver.run(
      tx,
      'insert into journal (message_id, outcome) select unnest($1::text[]), $2',
      messages.map(({ id }) => id),
      outcome,
    )
  async function handle(message, context) {
    await write(context.tx, [message], 'applied')
    await afterWrite?.(message, { ...context, run: (sql) => driver.run(context.tx, sql) })
  }
  async function handleBatch(messages, { tx }) {
    await write(tx, messages, 'applied')
    onBatch(messages)
  }
  tandem.subscription(SUBSCRIPTION, { batchSize, fuse: options.fuse }).on(Noted, {
    ...(onBatch ? { handleBatch } : { handle }),
    retry: fixed({ retries, delayMs }),
    timeoutMs,
    compensate: (message, { tx }) => write(tx, [message], 'compensated'),
  })
  return started(tandem, pool)
}

async function started(part, pool) {
  await part.start()
  let stopped
  return { health: part.health, stop: () => (stopped ??= part.stop().then(() => pool.end())) }
}
