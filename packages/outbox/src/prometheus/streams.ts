import type { Status } from '../admin/read/status-types.ts'
import { isListening } from '../admin/stream/find-stream-problems.ts'
import type { StreamSubscriber } from '../admin/stream/types.ts'
import { type Sample, seconds } from './gauge.ts'

export type AddGauge = (
  name: string,
  help: string,
  labelNames: string[],
  samplesOf: (status: Status) => Sample[],
) => void

/** The gauges of a database as a sender, and of its subscriptions' gaps. */
export function addStreamGauges(add: AddGauge): void {
  /** Absent for a retired subscriber, a bystander, and one that has sent no receipt and is not waited for. */
  function perSubscriber(
    name: string,
    help: string,
    measure: (one: StreamSubscriber, status: Status) => number | null,
  ) {
    add(`tandem_subscriber_${name}`, help, ['subscription'], (status) =>
      status.stream.subscribers.flatMap((one): Sample[] => {
        const value =
          one.retired || one.bystander || (one.silentMs === null && !one.awaited)
            ? null
            : measure(one, status)
        return value === null ? [] : [[{ subscription: one.name }, value]]
      }),
    )
  }
  const whileListening = ({ processes }: Status, value: number) => (isListening(processes) ? value : null)

  perSubscriber('lag_messages', 'Messages that it has not acknowledged', ({ lag }, status) =>
    whileListening(status, lag ?? 0),
  )
  perSubscriber('lag_seconds', 'Since the first of those was published', ({ lagMs }, status) =>
    whileListening(status, seconds(lagMs)),
  )
  perSubscriber(
    'silent_seconds',
    'Since its last receipt, while the outbox keeps rows for it',
    (one, status) => whileListening(status, one.awaited ? seconds(one.silentMs ?? one.lagMs) : 0),
  )
  perSubscriber('gap_open', '1 while it waits for a resend', ({ gap }) => Number(gap !== null))
  perSubscriber('gap_stalled_seconds', 'Since its gap opened or last narrowed', ({ gap }) =>
    seconds(gap?.stalledMs ?? 0),
  )
  perSubscriber(
    'missing_messages',
    'Deleted messages at which its resend has stopped',
    ({ missing }) => missing?.count ?? 0,
  )

  add('tandem_untaken_messages', "Messages kept for their type's first subscriber", ['type'], ({ stream }) =>
    stream.untaken.map(({ type, messages }) => [{ type }, messages]),
  )
  add(
    'tandem_subscriber_history_incomplete',
    '1 for each subscriber that asked for messages which had expired',
    ['subscription'],
    ({ stream }) =>
      stream.subscribers.flatMap(({ name, incomplete }): Sample[] =>
        incomplete.length > 0 ? [[{ subscription: name }, 1]] : [],
      ),
  )
  add(
    'tandem_subscription_conflict',
    "1 for each subscription whose name is another database's",
    ['subscription'],
    ({ stream }) => stream.conflicts.map(({ subscription }) => [{ subscription }, 1]),
  )
  add(
    'tandem_sender_state',
    '1 while this outbox is known to be restored, or cloned',
    ['state'],
    ({ stream }) => [
      // A clone's epoch is also one that this database does not remember.
      [{ state: 'restored' }, Number(stream.restored !== null && stream.cloned === null)],
      [{ state: 'cloned' }, Number(stream.cloned !== null || stream.heldBack)],
    ],
  )
  add(
    'tandem_inbox_gap_stalled_seconds',
    "Since a gap in any sender's stream opened or last narrowed",
    ['subscription'],
    ({ subscriptions, cursors }) =>
      subscriptions.map(({ name }) => {
        const stalls = cursors.map(({ subscription, gap }) =>
          subscription === name ? (gap?.stalledMs ?? 0) : 0,
        )
        return [{ subscription: name }, seconds(Math.max(0, ...stalls))]
      }),
  )
  add(
    'tandem_receipts_refused',
    'Live processes that cannot send or hear receipts',
    ['role'],
    ({ processes }) =>
      (['relay', 'worker'] as const).map((role) => [
        { role },
        processes.filter((one) => one.role === role && one.streamError).length,
      ]),
  )
}
