import { Problem } from '@tandem/service'
import type { Order as OrderRow } from './generated/client.ts'

export function refuseMove({ status }: OrderRow, move: 'paid' | 'cancelled' | 'refunded'): Problem {
  return new Problem(
    409,
    'invalid_transition',
    `The order's status is ${status}, so it cannot be ${move}`,
    'status',
  )
}
