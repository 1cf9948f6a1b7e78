import { UserId } from '@tandem/shop'
import { Amount, Identifier } from '@tandem/shop/events'
import { type Static, Type } from 'typebox'
import { newOrders } from './examples.ts'
import { CancelReason, type Order as OrderRow, OrderStatus, Payment } from './generated/client.ts'

const Item = Type.Object(
  {
    sku: Identifier,
    name: Type.Optional(Type.String({ maxLength: 256 })),
    quantity: Type.Integer({ minimum: 1, maximum: Number.MAX_SAFE_INTEGER }),
    unitPrice: Amount,
  },
  { additionalProperties: false },
)

export const NewOrder = Type.Object(
  {
    userId: UserId,
    items: Type.Array(Item, { minItems: 1, maxItems: 2000 }),
    redeemPoints: Type.Integer({
      minimum: 0,
      default: 0,
      description: 'Each point takes one minor unit off, up to the total',
    }),
    payment: Type.Enum(Object.values(Payment), { type: 'string', default: 'paid' }),
  },
  {
    additionalProperties: false,
    'x-examples': newOrders,
  },
)
export type NewOrder = Static<typeof NewOrder>

export const Status = Type.Enum(Object.values(OrderStatus), { type: 'string' })

export const Order = Type.Object(
  {
    id: Type.String({ format: 'uuid' }),
    userId: Type.String(),
    items: Type.Array(Item),
    currency: Type.String(),
    total: Amount,
    redeemPoints: Type.Integer(),
    amountDue: Amount,
    status: Status,
    pointsEarned: Type.Unsafe<number | null>({ type: ['integer', 'null'] }),
    cancelReason: Type.Unsafe<CancelReason | null>({
      type: ['string', 'null'],
      enum: [...Object.values(CancelReason), null],
    }),
    createdAt: Type.String({ format: 'date-time' }),
    updatedAt: Type.String({ format: 'date-time' }),
  },
  { description: 'The order as it now stands' },
)
export type Order = Static<typeof Order>

export const ORDER_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i

/** The order as clients see it. */
export function toOrder(row: OrderRow): Order {
  return {
    id: row.id,
    userId: row.userId,
    items: row.items as Order['items'],
    currency: row.currency,
    total: Number(row.total),
    redeemPoints: Number(row.redeemPoints),
    amountDue: Number(row.amountDue),
    status: row.status,
    pointsEarned: row.pointsEarned === null ? null : Number(row.pointsEarned),
    cancelReason: row.cancelReason,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  }
}
