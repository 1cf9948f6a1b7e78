// Who takes what. A topology and the subscriptions' own receipts both lead to routes.

import type { StreamPlace } from './link.ts'

/** A subscription takes the messages of this type whose numbers are above `since`, and at most `until`. */
export interface Route {
  type: string
  since: number
  /** Null while it is wanted. A route outlasts that, because what was sent on it may have to be sent again. */
  until: number | null
  /** From where the subscription itself has asked for the type. Missing while only a topology names it. */
  asked?: number | undefined
}

/** In `epoch` a subscriber was given these types' numbers between these two, which its cursor may have passed already. */
export interface Rewind {
  epoch: number
  from: number
  through: number
  types: string[]
}

/** A subscription asks for a type's messages above the number `asked`. */
export interface Wish {
  type: string
  asked: number
  /** The highest numbers of that type that have been published, and that retention has deleted. */
  last: number
  expired: number
}

export const takes = (routes: Route[], type: string, n: number): boolean =>
  routes.some((route) => route.type === type && n > route.since && n <= (route.until ?? n))

export const openTypes = (routes: Route[]): string[] =>
  routes.flatMap(({ type, until }) => (until === null ? [type] : []))

/** Whether the subscription has asked for this type before, and for the message with this number. */
export const hasAsked = (routes: Route[], type: string, n = Infinity): boolean =>
  routes.some((route) => route.type === type && route.until === null && (route.asked ?? n) < n)

export interface RoutePlan {
  routes: Route[]
  /** The lowest number above which the new routes take messages that have been published already. */
  owedFrom: number | undefined
  owedTypes: string[]
  /** The types of which some that were asked for have expired. */
  incomplete: string[]
}

/**
 * The routes for an epoch that begins at `head`. They stay as they are until it ends. A route is open while a
 * topology names it, or once the subscription has asked for it: its queue stays bound until an operator acts.
 */
export function planRoutes(known: Route[], named: string[], wishes: Wish[], head: number): RoutePlan {
  const routes = known.map((route) => {
    const stays = route.asked !== undefined || named.includes(route.type)
    return { ...route, until: route.until ?? (stays ? null : head) }
  })
  function open(type: string): Route {
    const found = routes.find((route) => route.type === type && route.until === null)
    const route = found ?? { type, since: head, until: null }
    if (!found) routes.push(route)
    return route
  }
  for (const type of named) open(type)

  const plan: RoutePlan = { routes, owedFrom: undefined, owedTypes: [], incomplete: [] }
  for (const { type, asked, last, expired } of wishes) {
    const route = open(type)
    const wanted = Math.max(asked, ...routes.map((one) => (one.type === type ? (one.until ?? 0) : 0)))
    const since = Math.max(wanted, expired)
    route.asked = Math.min(route.asked ?? asked, asked)
    if (wanted < Math.min(expired, route.since)) plan.incomplete.push(type)
    if (since >= route.since) continue
    route.since = since
    if (last <= since) continue
    plan.owedFrom = Math.min(plan.owedFrom ?? since, since)
    plan.owedTypes.push(type)
  }
  return plan
}

/** An earlier rewind matters only while it reaches further back, or is for another type. */
export const addRewind = (rewinds: Rewind[], latest: Rewind): Rewind[] => [
  ...rewinds.filter(
    ({ from, types }) => from < latest.from || types.some((type) => !latest.types.includes(type)),
  ),
  latest,
]

/** What an epoch sent says nothing of the routes that were added after it. */
export const rewound = (reached: StreamPlace[], rewinds: Rewind[]): StreamPlace[] =>
  reached.map(({ epoch, n }) => ({
    epoch,
    n: Math.min(n, ...rewinds.map((rewind) => (rewind.epoch > epoch ? rewind.from : n))),
  }))

/**
 * The routes without what the subscriber has had of each. A rewind for one type must not bring the others again,
 * since the inbox may have forgotten them. `reachOf` says how far some places are in this database's log.
 */
export const stillLacking = (
  routes: Route[],
  reached: StreamPlace[],
  rewinds: Rewind[],
  reachOf: (places: StreamPlace[]) => number,
): Route[] =>
  routes.map((route) => {
    const own = rewinds.filter(({ types }) => types.includes(route.type))
    return { ...route, since: Math.max(route.since, reachOf(rewound(reached, own))) }
  })

/** The subscriber has yet to get what a rewind gave it. Its gap is then no loss. */
export const isFilling = (reached: StreamPlace[], rewinds: Rewind[]): boolean =>
  rewinds.some((rewind) => !reached.some(({ epoch, n }) => epoch >= rewind.epoch && n >= rewind.through))
