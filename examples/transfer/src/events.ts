import { defineEvent } from '@tandem/outbox'
import Type from 'typebox'

const Transfer = Type.Object({
  id: Type.String(),
  from: Type.String(),
  to: Type.String(),
  cents: Type.Integer({ minimum: 1 }),
})

export const TransferSent = defineEvent('transfer.sent', Transfer, { key: (transfer) => transfer.to })
export const TransferReturned = defineEvent('transfer.returned', Transfer, {
  key: (transfer) => transfer.from,
})
