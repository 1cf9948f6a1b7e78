// Compares outboxes with inboxes, one pairing of a sender and a subscription at a time. A message counts as lost only
// once a marker has shown that it is not on its way. repair.ts can then have it sent again.

import { checkActor } from '../check-input.ts'
import { checkOptions } from '../check-options.ts'
import type { NamedDatabase } from '../tables.ts'
import { checkReceived } from './check-received.ts'
import { checkSent } from './check-sent.ts'
import { RECONCILE_OPTIONS, type ReconcileOptions } from './options.ts'
import { findPairings, isWhole } from './pairings.ts'
import { Repair } from './repair.ts'
import type { Report } from './report.ts'

/** Checks, among these databases, that each inbox has what was published to it, and nothing else. */
export async function reconcileMessages(
  databases: NamedDatabase[],
  report: Report,
  options: ReconcileOptions = {},
) {
  checkOptions('reconcileMessages', options, RECONCILE_OPTIONS)
  const by = options.repair && checkActor(options.repair)
  const pairings = await findPairings(databases, report, options)
  const repair = by && new Repair({ databases, pairings, by })
  const catchingUp = new Set<string>()
  for (const sender of databases) {
    const own = pairings.filter(isWhole).filter((pairing) => pairing.sender === sender)
    await checkSent(sender, own, { report, repair, catchingUp, inboxRetentionMs: options.inboxRetentionMs })
  }
  // Last, because the checks above wait for a restored subscriber to catch up.
  await checkReceived(databases, report, catchingUp)
}
