import type { Tandem } from '@tandem/outbox'
import { type App, awaitRoom, pageParameters, traceparentOf } from '@tandem/service'
import { PageOf, problems, takeTurns } from '@tandem/shop'
import { Identifier } from '@tandem/shop/events'
import { Type } from 'typebox'
import { createAwaitOutcome, MAX_WAIT_SECONDS } from './await-outcome.ts'
import { cancelOrder, payOrder } from './decide-payment.ts'
import { orders } from './examples.ts'
import type { Prisma, PrismaClient } from './generated/client.ts'
import { IdempotencyKey, unquoteIdempotencyKey } from './idempotency-key.ts'
import { NewOrder, Order, Status, toOrder } from './order.ts'
import { createPlaceOrder } from './place-order.ts'
import { findOrder, listOrders } from './read-orders.ts'
import { refundOrder } from './refund-order.ts'
import type { Settings } from './settings.ts'

const params = Type.Object({
  id: Type.String({ description: "The order's id, from the answer that placed it" }),
})

const orderLike = (example: object) => ({ ...Order, example })

const Prefer = Type.String({
  description: `With \`wait=5\`, the answer waits up to 5 seconds for the order to be completed or cancelled. At most ${MAX_WAIT_SECONDS}`,
  examples: ['wait=5'],
})

const createdHeaders = {
  'Preference-Applied': Type.String({ description: 'The wait that was granted' }),
  Location: Type.String({ description: "The order's path" }),
  'Idempotent-Replayed': Type.String({ description: '`true` when an earlier request made the order' }),
}

export function addRoutes(
  app: App,
  prisma: PrismaClient,
  tandem: Tandem<Prisma.TransactionClient>,
  settings: Settings,
): void {
  const placeOrder = createPlaceOrder(prisma, tandem, settings)
  const awaitOutcome = createAwaitOutcome(prisma, tandem)
  app.post(
    '/orders',
    {
      preValidation: unquoteIdempotencyKey,
      schema: {
        operationId: 'placeOrder',
        summary: 'Place an order',
        headers: Type.Object({
          'idempotency-key': Type.Optional(IdempotencyKey),
          prefer: Type.Optional(Prefer),
        }),
        body: NewOrder,
        response: {
          201: Type.Object(Order.properties, {
            description: 'The order',
            headers: createdHeaders,
            example: orders.placed,
          }),
          ...problems({ 413: 'The body is over 1 MiB', 422: 'The key was used with other content' }),
        },
      },
    },
    async (request, reply) => {
      const key = request.headers['idempotency-key']
      const { order, replayed } = await placeOrder(request.body, key, traceparentOf(request))
      if (replayed) reply.header('idempotent-replayed', 'true')
      reply.code(201).header('location', `/orders/${order.id}`)
      return awaitOutcome(order, request.headers.prefer, reply)
    },
  )

  app.get(
    '/orders',
    {
      schema: {
        operationId: 'listOrders',
        summary: 'List orders',
        querystring: Type.Object(
          {
            userId: Type.Optional(Type.String({ ...Identifier, examples: ['u1'] })),
            status: Type.Optional(Status),
            ...pageParameters,
          },
          { additionalProperties: false },
        ),
        response: { 200: PageOf(Order, orders.completed), ...problems({}) },
      },
    },
    (request) => listOrders(prisma, request.query, (bytes) => awaitRoom(request, bytes)),
  )

  app.get(
    '/orders/:id',
    {
      schema: {
        operationId: 'getOrder',
        summary: 'Read an order',
        params,
        response: { 200: orderLike(orders.completed), ...problems({ 404: 'No such order' }) },
      },
    },
    async (request) => toOrder(await findOrder(prisma, request.params.id)),
  )

  const inTurn = takeTurns()
  const moves = [
    {
      name: 'pay',
      move: payOrder,
      example: orders.placed,
      summary: 'Report the payment of an order that awaits it',
    },
    {
      name: 'cancel',
      move: cancelOrder,
      example: orders.cancelled,
      summary: 'Cancel an order that awaits payment',
    },
    {
      name: 'refund',
      move: refundOrder,
      example: orders.refunded,
      summary: 'Refund a placed or completed order',
    },
  ]
  const refusals = problems({ 404: 'No such order', 409: "The order's status forbids it" })
  for (const { name, move, example, summary } of moves) {
    const response = { 200: orderLike(example), ...refusals }
    app.post(
      `/orders/:id/${name}`,
      { schema: { operationId: `${name}Order`, summary, params, response } },
      async (request) => {
        const order = await findOrder(prisma, request.params.id)
        return toOrder(await inTurn(order.userId, () => move(tandem, order, traceparentOf(request))))
      },
    )
  }
}
