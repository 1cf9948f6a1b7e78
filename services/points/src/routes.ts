import { type App, pageParameters } from '@tandem/service'
import { PageOf, problems, takeTurns, UserId } from '@tandem/shop'
import { Type } from 'typebox'
import { EntryKind, type PrismaClient, UserStatus } from './generated/client.ts'
import { getUser, listLedger, setStatus } from './users.ts'

/** Written to JSON digit for digit, however large. */
const Points = (description: string) => Type.Unsafe<bigint>({ type: 'integer', description })
const Status = Type.Enum(Object.values(UserStatus), { type: 'string' })

const User = Type.Object(
  {
    id: Type.String(),
    status: Status,
    balance: Points('Only a refund can take it below zero'),
    lifetimePoints: Points('Earned on orders that were not refunded'),
    level: Type.Enum(['bronze', 'silver', 'gold'], {
      type: 'string',
      description: 'Silver from 1,000, gold from 10,000',
    }),
  },
  {
    description: 'The user',
    example: { id: 'u1', status: 'active', balance: 15, lifetimePoints: 15, level: 'bronze' },
  },
)

const LedgerEntry = Type.Object({
  orderId: Type.String(),
  kind: Type.Enum(Object.values(EntryKind), { type: 'string' }),
  points: Points('The change to the balance'),
  balanceAfter: Points('The balance with this entry'),
  createdAt: Type.Unsafe<Date>({ type: 'string', format: 'date-time' }),
})

const firstEntry = {
  orderId: '019b6a40-7c00-7000-8000-5f3c1d2e9a47',
  kind: 'order',
  points: 15,
  balanceAfter: 15,
  createdAt: '2026-01-31T09:00:00.020Z',
}

const params = Type.Object({ id: Type.String({ description: "The user's id", examples: ['u1'] }) })

export function addRoutes(app: App, prisma: PrismaClient): void {
  app.get(
    '/users/:id',
    {
      schema: {
        operationId: 'getUser',
        summary: 'Read a user',
        params,
        response: { 200: User, ...problems({ 404: 'No such user' }) },
      },
    },
    ({ params }) => getUser(prisma, params.id),
  )

  const inTurn = takeTurns()
  app.put(
    '/users/:id/status',
    {
      schema: {
        operationId: 'setUserStatus',
        summary: 'Freeze or unfreeze a user, creating them if need be',
        params: Type.Object({ id: Type.String({ ...UserId, examples: ['u1'] }) }),
        body: Type.Object(
          { status: Status },
          { additionalProperties: false, examples: [{ status: 'active' }] },
        ),
        response: { 200: User, ...problems({}) },
      },
    },
    ({ params, body }) => inTurn(params.id, () => setStatus(prisma, params.id, body.status)),
  )

  app.get(
    '/users/:id/ledger',
    {
      schema: {
        operationId: 'listLedger',
        summary: "List a user's ledger entries",
        params,
        querystring: Type.Object(pageParameters, { additionalProperties: false }),
        response: { 200: PageOf(LedgerEntry, firstEntry), ...problems({ 404: 'No such user' }) },
      },
    },
    ({ params, query }) => listLedger(prisma, params.id, query),
  )
}
