import { createPool, createTandem, exponential, fromPg, Rejection } from '@tandem/outbox'
import { TransferReturned, TransferSent } from './events.ts'
import { broker, databaseUrls } from './settings.ts'

export function southBank() {
  const pool = createPool(databaseUrls.south)
  const tandem = createTandem({ db: fromPg(pool), source: 'south', relay: true, ...broker })

  tandem.subscription('south').on(TransferSent, {
    retry: exponential({ retries: 5 }),
    async handle({ data }, { tx }) {
      const credit = 'update accounts set cents = cents + $2 where id = $1 and not closed'
      const { rowCount } = await tx.query(credit, [data.to, data.cents])
      if (rowCount === 0) throw new Rejection('account_closed')
    },
    compensate: ({ data }, { enqueue }) => enqueue(TransferReturned, data),
  })

  return { pool, tandem }
}
