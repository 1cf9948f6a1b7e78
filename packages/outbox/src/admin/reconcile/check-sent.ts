import { INBOX_RETENTION_DAYS } from '../../runtime/retention.ts'
import { cureCommand } from '../../stream/cure.ts'
import { commandFor } from '../command.ts'
import { takesRoute } from '../read/read-routes.ts'
import { select } from '../select.ts'
import { readStreams } from '../stream/read-streams.ts'
import type { NamedDatabase } from '../tables.ts'
import type { WholePairing } from './pairings.ts'
import { type Published, readPublished } from './read-published.ts'
import type { Repair } from './repair.ts'
import type { Report } from './report.ts'

interface Check {
  report: Report
  repair: Repair | undefined
  inboxRetentionMs: number | undefined
  /** Gets the name of each database for which messages may still be on their way. */
  catchingUp: Set<string>
}

/** From the outbox to the inboxes: finds what was published and never arrived. */
export async function checkSent(
  sender: NamedDatabase,
  pairings: WholePairing[],
  check: Check,
): Promise<void> {
  const { report } = check
  if (pairings.length > 0) {
    const audits = pairings.map((pairing) => createAudit(pairing, check))
    const retentionMs = check.inboxRetentionMs ?? (await readShortestRetentionMs(pairings))
    for await (const { began, chunk } of readPublished(sender, retentionMs)) {
      for (const audit of audits) await audit.check(chunk, began)
      report.count('messages', chunk.length)
    }
    for (const audit of audits) await audit.finish()
  }

  // The outbox has no row for these, so the comparison above cannot miss them.
  for (const { name, missing } of (await readStreams(sender.pool)).stream.subscribers) {
    if (!missing) continue
    report.add({
      kind: 'unfillable_gap',
      database: sender.name,
      subscription: name,
      detail: `Subscriber ${name} waits for up to ${missing.count} messages that are no longer in the outbox.`,
      cure: `To go on without them: ${cureCommand({ action: 'accept-loss', subscription: name })}`,
    })
  }
}

/** Never more than the default: a longer retention may be new, and what was deleted before it would pass for lost. */
async function readShortestRetentionMs(pairings: WholePairing[]): Promise<number> {
  let shortest = INBOX_RETENTION_DAYS
  for (const { receiver, subscription } of pairings) {
    const [shorter] = await select<{ days: number }>(
      receiver.pool,
      'select retention_days as days from tandem.subscriptions where name = $1 and retention_days < $2',
      [subscription, shortest],
    )
    shortest = shorter?.days ?? shortest
  }
  return shortest * 86_400_000
}

/** Follows one sender's messages, in outbox order, to one subscription. */
function createAudit(pairing: WholePairing, { report, repair, catchingUp }: Check) {
  const { sender, receiver, source, subscription, routes, what } = pairing
  /** Reported as lost, and not yet known to be overtaken. The report's limit bounds it. */
  const lostByKey = new Map<string | null, Published[]>()
  /** No marker is sent as long as nothing is missing. */
  let marker: Promise<string | undefined> | undefined
  let undecided = 0

  async function readArrived(messages: Published[]): Promise<Set<string>> {
    const rows = await select<{ id: string }>(
      receiver.pool,
      `select id from unnest($1::text[]) id
       where (select true from tandem.inbox where message_id = id and subscription = $2 and source = $3)`,
      [messages.map((message) => message.messageId), subscription, source],
    )
    return new Set(rows.map((row) => row.id))
  }

  const idsOf = ({ messageId, correlationId, key, type }: Published) => ({
    messageId,
    correlationId,
    key,
    type,
    subscription,
  })

  function reportLost(message: Published, obstacle: string | undefined) {
    const repaired = repair !== undefined && obstacle === undefined
    const cure = obstacle
      ? `It has not been republished: ${obstacle}. To send it all the same: ${commandFor('outbox republish', message.messageId)}`
      : 'Republish it with reconcile --repair.'
    const kept = report.add({
      kind: 'lost_message',
      database: sender.name,
      ...idsOf(message),
      detail: `The broker confirmed ${message.type} ${message.messageId}, but it never reached ${subscription}.`,
      cure: repaired ? 'It has been republished.' : cure,
      repaired,
    })
    if (kept && !repaired && message.key !== null)
      lostByKey.set(message.key, [...(lostByKey.get(message.key) ?? []), message])
  }

  function reportOvertaken(later: Published) {
    for (const message of lostByKey.get(later.key) ?? []) {
      report.add({
        kind: 'overtaken_message',
        database: receiver.name,
        ...idsOf(message),
        overtakenBy: later.messageId,
        detail: `The later ${later.type} ${later.messageId} with the same key arrived without ${message.messageId}.`,
        cure: 'Republishing cannot restore their order. Trace both, and check that the outcome is right.',
      })
    }
    lostByKey.delete(later.key)
  }

  return {
    async check(chunk: Published[], began: string): Promise<void> {
      const expected = chunk.filter((message) => routes.some((one) => takesRoute(message, one)))
      let arrived = await readArrived(expected)
      const isMissing = (message: Published) => message.settled && !arrived.has(message.messageId)
      if (expected.some(isMissing)) {
        marker ??= pairing.flush()
        const failure = await marker
        arrived = await readArrived(expected)
        if (failure !== undefined) {
          undecided += expected.filter(isMissing).length
          return
        }
      }
      const obstacles = await repair?.send(pairing, expected.filter(isMissing), began)
      for (const message of expected) {
        if (isMissing(message)) reportLost(message, obstacles?.get(message))
        else if (arrived.has(message.messageId)) reportOvertaken(message)
      }
    },

    async finish() {
      if (undecided === 0) return
      catchingUp.add(receiver.name)
      report.giveUp(`${undecided} ${what} have not arrived, and may be queued or lost: ${await marker}`)
    },
  }
}
