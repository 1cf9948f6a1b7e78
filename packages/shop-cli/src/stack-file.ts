import { findStackFile, type StackFile, stackHome } from '@tandem/cli/stack'

/** The stack.json of `tandem up`. */
export interface ShopStack extends StackFile {
  orders: string
  points: string
  ordersDatabaseUrl: string
  pointsDatabaseUrl: string
}

/** The running stack, unless it is one of `tandem dev`, which has no shop. */
export function findShopStack(): ShopStack | undefined {
  const stack = findStackFile()
  return stack && 'orders' in stack ? (stack as ShopStack) : undefined
}

export const noStack = () =>
  `No stack is running in ${stackHome()}. Start one with "tandem up", or set TANDEM_HOME.`

export function readShopStack(): ShopStack {
  const stack = findShopStack()
  if (stack) return stack
  throw new Error(noStack())
}
