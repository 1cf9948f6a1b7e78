import type { ShopStack } from '../stack-file.ts'

const ORDER = { userId: 'ada', items: [{ sku: 'tea', quantity: 2, unitPrice: 1250 }] }

export function welcome(stack: Omit<ShopStack, 'pids'>, home: string): string {
  const token = process.env.API_TOKEN ? ' -H "authorization: Bearer $API_TOKEN"' : ''
  return `
Tandem is ready.

  Orders API   ${stack.orders}/docs
  Points API   ${stack.points}/docs
  Console      ${stack.console}
  Data         ${home}

Place an order, then see its points:

  curl ${stack.orders}/orders${token} -H 'content-type: application/json' -d '${JSON.stringify(ORDER)}'
  curl ${stack.points}/users/${ORDER.userId}${token}

Ctrl-C stops everything and keeps the data.
`
}
