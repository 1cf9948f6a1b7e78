import {
  type ActionOf,
  actions,
  type Ending,
  type NamedDatabase,
  statuses,
  type Table,
} from '@tandem/outbox/admin'

/** How an application makes the page its own. */
export interface PageOptions {
  /** What a correlation id stands for, with its article: "an invoice". */
  correlates?: string
  /** Shown on a message's page and timeline. */
  links?: {
    label: string
    /** `{correlationId}`, `{key}` and `{messageId}` stand for the message's. */
    url: string
    /** The event types that have this link. All, if not given. */
    types?: string[]
  }[]
  /** Other pages of the application, for the sidebar. */
  sites?: { label: string; url: string }[]
  /** What an action on a message of some type means for the business. */
  consequences?: {
    type: string
    action: ActionOf<Table>
    /** Said before the operator confirms. */
    effect: string
    /**
     * Said of a message that has ended this way, whoever decided it: what can be done now. Where that depends on
     * the state of the business, give a function that reads it.
     */
    afterwards?: string | ((ending: Ending, databases: NamedDatabase[]) => Promise<string | undefined>)
  }[]
}

/** What the page must know before it can show anything. It needs no database. */
export interface Setup extends PageOptions {
  /** Whom the sign-on proxy names. Without one, the operator types a name. */
  user: string | null
  /** Whoever asked may look, but not act. */
  viewer: boolean
  databases: string[]
  statuses: typeof statuses
  actions: typeof actions
}

export function describeSetup(
  databases: string[],
  { correlates, links, sites, consequences }: PageOptions,
): Omit<Setup, 'user' | 'viewer'> {
  // With the scheme fixed here, no message can turn a link into a script.
  const bad = [...(links ?? []), ...(sites ?? [])].find(({ url }) => !/^https?:\/\//.test(url))
  if (bad) throw new Error(`The URL of the link "${bad.label}" must start with http:// or https://`)
  return { databases, statuses, actions, correlates, links, sites, consequences }
}
