// The flow of examples/checkout with no saga: a row for each order, and a handler for each reply.

import * as events from '@tandem/example-checkout/events'
import type { Service } from '@tandem/example-checkout/participants'
import { timeoutMs } from '@tandem/example-checkout/settings'
import { defineEvent, type EventType, type HandlerContext } from '@tandem/outbox'
import type { PoolClient } from 'pg'
import { Type } from 'typebox'

type Context = HandlerContext<PoolClient>
type Then = (order: events.Order, context: Context, reply: { tracking?: string }) => Promise<unknown>

const TimedOut = defineEvent('checkout.timed_out', Type.Object({ step: Type.String() }))

/** Replies carry no order, so the commands name the conversation after it. */
const of = (command: EventType<events.Order>): EventType<events.Order> => ({
  ...command,
  key: ({ id }) => id,
  correlationId: ({ id }) => id,
})

const take =
  (step: string, command: EventType<events.Order>): Then =>
  (order, { enqueue }) =>
    Promise.all([
      enqueue(of(command), order),
      enqueue(
        { ...TimedOut, correlationId: () => order.id },
        { step },
        { id: `${order.id} ${step}`, deliverAt: new Date(Date.now() + timeoutMs) },
      ),
    ])

const end = (order: events.Order, { tx }: Context, outcome: string) =>
  tx.query('update orders set outcome = $2 where id = $1', [order.id, outcome])

const cancel: Then = async (order, context) => {
  await context.enqueue(of(events.Release), order)
  await end(order, context, 'cancelled')
}
const refund: Then = (order, { enqueue }) => enqueue(of(events.Refund), order)

async function move(id: string | null, context: Context, from: string, to: string, then: Then, reply = {}) {
  const { rows } = await context.tx.query(
    'update flows set step = $3 where id = $1 and step = $2 returning data',
    [id, from, to],
  )
  if (!rows[0]) return
  if (from !== 'refund') await context.rollback(`${id} ${from}`)
  await then(rows[0].data, context, reply)
}

export function addCheckoutByHand(tandem: Service): void {
  const subscription = tandem.subscription('checkout')
  const on = (event: EventType<object, unknown>, from: string, to: string, then: Then) =>
    subscription.on(event, {
      handle: ({ correlationId, data }, context) => move(correlationId, context, from, to, then, data),
    })

  subscription.on(events.OrderPlaced, {
    async handle({ data }, context) {
      const { rowCount } = await context.tx.query(
        `insert into flows values ($1, 'stock', $2) on conflict do nothing`,
        [data.id, data],
      )
      if (rowCount) await take('stock', events.Reserve)(data, context, {})
    },
  })
  on(events.Reserved, 'stock', 'payment', take('payment', events.Charge))
  on(events.SoldOut, 'stock', 'ended', (order, context) => end(order, context, 'cancelled'))
  on(events.Charged, 'payment', 'shipping', take('shipping', events.Book))
  on(events.Declined, 'payment', 'ended', cancel)
  on(events.Booked, 'shipping', 'ended', (order, context, { tracking }) =>
    end(order, context, `shipped as ${tracking}`),
  )
  on(events.Refused, 'shipping', 'refund', refund)
  on(events.Refunded, 'refund', 'ended', cancel)
  subscription.on(TimedOut, {
    handle: ({ correlationId, data: { step } }, context) =>
      move(correlationId, context, step, step === 'stock' ? 'ended' : 'refund', async (order) => {
        if (step === 'shipping') await context.enqueue(of(events.Cancel), order)
        await (step === 'stock' ? cancel : refund)(order, context, {})
      }),
  })
}
