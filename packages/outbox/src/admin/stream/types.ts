import type { Actor } from '../act/types.ts'

export interface LossOptions extends Actor {
  /** Say what would be lost, and change nothing. */
  dryRun?: boolean | undefined
  /** From a dry run. The action is then refused with `conflict` unless it loses just what that counted. */
  preview?: string | undefined
}

/** Messages that a subscriber will never get. */
export interface Loss {
  /** Their numbers in the stream are above the one, and at most the other. */
  after: number
  through: number
  /** At most this many. */
  messages: number
  /** A type is null where the log no longer has it. */
  types: { type: string | null; messages: number }[]
  /** As in "3 messages: 2 ping, 1 pong". */
  text: string
}

export interface LossResult {
  /** Or in a dry run, that it would. */
  changed: boolean
  lost?: Loss | undefined
  /** Of a dry run, for the action's options. */
  preview?: string
}

export interface RemoveOptions extends LossOptions {
  /** Goes ahead although the subscriber has not stored all that it was sent. The record says how many it lost. */
  dropMessages?: boolean | undefined
}

export interface Stream {
  id: string
  /** The highest number in the log. */
  head: number
  subscribers: StreamSubscriber[]
  /** Its relay publishes nothing, since it has found another live database with this stream's id. */
  heldBack: boolean
  /** This database's subscriptions that take no messages, since their names are a rival's. */
  conflicts: { subscription: string; rival: 'other' | 'original' }[]
  /** The types that nobody takes. The outbox keeps their messages for a first subscriber. */
  untaken: { type: string; messages: number; oldestAgeMs: number }[]
  /** The message that the broker has refused most often, of those that are next to be tried again. */
  refused: { messageId: string; type: string; attempts: number; error: string } | null
  /** Receipts ignored as malformed or absurd, ever. */
  badReceipts: number
  /** A subscriber has messages that this database does not remember sending. Null once that is accepted. */
  restored: { subscription: string; seenAt: string } | null
  /** In the last minute, a subscriber heard from another live relay with this stream's id. */
  cloned: { subscription: string; seenAt: string } | null
}

/** A subscription as its sender knows it. */
export interface StreamSubscriber {
  name: string
  /**
   * The first of these that holds. `no_receipts` is a foreign consumer, or one that has not started yet.
   * `unheard`: no relay has been listening for long enough to tell whether it is alive.
   */
  state: 'retired' | 'no_receipts' | 'unfillable' | 'unheard' | 'silent' | 'gap' | 'live'
  types: string[]
  /** If not, the relay knows of it from its receipts, or from an earlier topology. */
  inTopology: boolean
  /** A relay hears every subscription on its exchange. This one has taken nothing from this outbox so far. */
  bystander: boolean
  retired: boolean
  /** Why the relay could not remove its queue or a binding, which is left for the broker's administrator. */
  cleanupRefused: string | null
  /** The topology says that it sends no receipts. */
  foreign: boolean
  /** The types of which it asked for messages that had expired. Empty once that is accepted. */
  incomplete: string[]
  /** Its inbox has everything up to this number. Null if it sends no receipts. */
  acknowledged: number | null
  /** The messages that were sent to it after that number. */
  lag: number | null
  /** False far behind, where `lag` is an upper bound: it then counts other subscribers' messages too. */
  lagIsExact: boolean
  /** How long ago the first of them was published. */
  lagMs: number | null
  /** Since its last receipt. */
  silentMs: number | null
  /** Retention keeps rows for its sake. */
  awaited: boolean
  /** It waits for a resend. `stalledMs` counts from when the gap opened or last narrowed. */
  gap: { ageMs: number; stalledMs: number } | null
  /** Its resend has stopped at these numbers, whose rows are gone. At most `count` of them were its messages. */
  missing: { from: number; through: number; count: number } | null
  /** Gaps opened and messages sent again, ever. */
  gaps: number
  resent: number
}

/** A sender's stream as one of this database's subscriptions knows it. */
export interface StreamCursor {
  subscription: string
  stream: string
  /** The sender's name, if a message of its is in the inbox. */
  source: string | null
  /** The inbox has everything up to this number. */
  reached: number | null
  /** Since a message or marker last came. */
  silentMs: number
  /** It asked this sender for messages that had expired, and that has not been accepted there. */
  incomplete: boolean
  /** It stores nothing more from this sender until a resend arrives. */
  gap: { through: number; stalledMs: number } | null
}
