import { type Addresses, under } from './addresses.ts'

/** The way from an order to its points, in Markdown, for the top of both APIs' pages. */
export function describeTour({ ORDERS_URL, POINTS_URL, CONSOLE_URL }: Addresses): string {
  const link = (text: string, base: string | undefined, path: string) =>
    base ? `[${text}](${under(base, path)})` : text
  const orders = (text: string, operation: string) => link(text, ORDERS_URL, `/docs#/orders/${operation}`)
  const points = (text: string, operation: string) => link(text, POINTS_URL, `/docs#/points/${operation}`)
  return [
    '**A first tour.** Each step is filled in for the user `u1`. Open it, and press _Execute_.',
    '',
    `1. ${orders('Place an order', 'placeOrder')} in the orders API. It waits for its outcome: \`completed\`, with 15 points.`,
    `2. ${orders('List orders', 'listOrders')}. One that did not wait is \`placed\` for a moment.`,
    `3. ${points('Read the user', 'getUser')} in the points API, and ${points('their ledger', 'listLedger')}.`,
    `4. ${link('Search for `u1` in the console', CONSOLE_URL, '/trace?id=u1')}, and open the order's timeline.`,
    `5. ${orders('Place another', 'placeOrder')} with the second example, which spends 10 of those points.`,
  ].join('\n')
}
