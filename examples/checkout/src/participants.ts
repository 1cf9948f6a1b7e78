// Three ordinary subscribers, which know nothing of the saga. What each enqueues is its reply.
// After a timeout an undo may follow a command that was refused, so it reverses only what `moves` has.

import { Rejection, type Tandem } from '@tandem/outbox'
import type { PoolClient } from 'pg'
import {
  Book,
  Booked,
  Cancel,
  Charge,
  Charged,
  Declined,
  Refund,
  Refunded,
  Refused,
  Release,
  Reserve,
  Reserved,
  SoldOut,
} from './events.ts'

export type Service = Tandem<PoolClient>

const TAKE = `
  with taken as (update balances set amount = amount - $3 where name = $2 and amount >= $3 returning name)
  insert into moves (order_id, name, amount) select $1, name, -$3::integer from taken returning id`
const GIVE_BACK = `
  with given as (
    insert into moves (order_id, name, amount) select order_id, name, -amount from moves where order_id = $1 and amount < 0
    returning name, amount)
  update balances b set amount = b.amount + given.amount from given where b.name = given.name returning frozen`

const options = { shareCommits: true }

export const participants = {
  stock: (tandem: Service) =>
    tandem
      .subscription('stock', options)
      .on(Reserve, {
        async handle({ data }, { tx, enqueue }) {
          const { rowCount } = await tx.query(TAKE, [data.id, data.sku, data.quantity])
          await enqueue(rowCount ? Reserved : SoldOut, {})
        },
      })
      .on(Release, { handle: ({ data }, { tx }) => tx.query(GIVE_BACK, [data.id]) }),

  payment: (tandem: Service) =>
    tandem
      .subscription('payment', options)
      .on(Charge, {
        async handle({ data }, { tx, enqueue }) {
          const { rowCount } = await tx.query(TAKE, [data.id, data.customer, data.cents])
          if (!rowCount) throw new Rejection('too_little_money')
          await enqueue(Charged, {})
        },
        compensate: (_message, { enqueue }) => enqueue(Declined, {}),
      })
      .on(Refund, {
        async handle({ data }, { tx, enqueue }) {
          const { rows } = await tx.query(GIVE_BACK, [data.id])
          if (rows[0]?.frozen) throw new Rejection('account_frozen') // With no compensation, it is parked.
          await enqueue(Refunded, {})
        },
      }),

  shipping: (tandem: Service) =>
    tandem
      .subscription('shipping', options)
      .on(Book, {
        async handle({ data }, { tx, enqueue }) {
          const { rows } = await tx.query(TAKE, [data.id, data.address, 1])
          await (rows[0] ? enqueue(Booked, { tracking: `parcel ${rows[0].id}` }) : enqueue(Refused, {}))
        },
      })
      .on(Cancel, { handle: ({ data }, { tx }) => tx.query(GIVE_BACK, [data.id]) }),
}
