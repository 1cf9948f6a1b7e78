import { PEER_DEFAULT, PEER_SETTINGS, type PeerSettings } from './peer/settings.ts'
import { RIVALS, type RivalName } from './rivals.ts'
import type { Figures, Trial } from './trial.ts'
import { checkOut } from './work/checkout.ts'
import { passBacklog } from './work/fairness.ts'
import { idleShop, idleSubscriptions } from './work/idle.ts'
import { applyWithPeer, applyWithRival, applyWithTandem, enqueueWith, relayAndApply } from './work/inbox.ts'
import { measureLatency, measureOneOrder } from './work/latency.ts'
import { sustainLoop } from './work/loop.ts'
import { carryLargeMessages, serveLargeOrders } from './work/memory.ts'
import { postOrders } from './work/post.ts'
import { publishWithNoDatabase, relayByHand, relayWithPeer, relayWithTandem } from './work/relay.ts'
import { measureRows } from './work/row-size.ts'

export type Case = (trial: Trial) => Promise<Figures>

const OUTBOX = { count: 100_000, keys: 1000 }
const INBOX = { count: 50_000, keys: 1000 }
const KEY_EACH = { count: 50_000, keys: 50_000 }
const ONE_KEY = { count: 5000, keys: 1 }
const ONE_LONG_KEY = { count: 50_000, keys: 1 }
const KEPT = { kept: 1_000_000 }
const STUCK = { stuck: 100_000 }
const tenfold = ({ count, keys }: typeof OUTBOX) => ({ count: 10 * count, keys, timed: count })

const SLOW_MS = 8000
const BRIEF_MS = 3000

/** Each kind of work that the peer does, given its settings and how long it may take. */
export const PEER_WORK: Record<
  string,
  (trial: Trial, peer: PeerSettings, limitMs?: number) => Promise<Figures>
> = {
  relay: (trial, peer, limitMs = SLOW_MS) => relayWithPeer(trial, OUTBOX, peer, limitMs),
  inbox: (trial, peer, limitMs = SLOW_MS) => applyWithPeer(trial, INBOX, peer, limitMs),
  'relay-one-key': (trial, peer) => relayWithPeer(trial, ONE_KEY, peer, BRIEF_MS),
  'inbox-one-key': (trial, peer) => applyWithPeer(trial, ONE_KEY, peer, BRIEF_MS),
  loop: sustainLoop,
  latency: measureLatency,
}

/** Everything that can be measured, as `work.side`. */
export function listCases(peerBest: Record<string, string>): Record<string, Case> {
  const cases: Record<string, Case> = {
    'relay.tandem': (trial) => relayWithTandem(trial, OUTBOX),
    'relay.no-database': (trial) => publishWithNoDatabase(trial, OUTBOX),
    'relay.by-hand': (trial) => relayByHand(trial, OUTBOX),
    'relay-one-key.tandem': (trial) => relayWithTandem(trial, ONE_KEY, BRIEF_MS),
    'relay-10x.tandem': (trial) => relayWithTandem(trial, tenfold(OUTBOX)),
    'relay-kept.tandem': (trial) => relayWithTandem(trial, { ...OUTBOX, ...KEPT }),
    'relay-stuck.tandem': (trial) => relayWithTandem(trial, { ...OUTBOX, ...STUCK }),
    'inbox.tandem': (trial) => applyWithTandem(trial, INBOX, 'batch'),
    'inbox-shared.tandem': (trial) => applyWithTandem(trial, INBOX, 'shared', SLOW_MS),
    'inbox-single.tandem': (trial) => applyWithTandem(trial, INBOX, 'single', SLOW_MS),
    'inbox-key-each.tandem': (trial) => applyWithTandem(trial, KEY_EACH, 'single', SLOW_MS),
    'inbox-key-each.by-hand': (trial) => applyWithRival(trial, KEY_EACH, 'by-hand', SLOW_MS),
    'inbox-one-key.tandem': (trial) => applyWithTandem(trial, ONE_KEY, 'single', BRIEF_MS),
    'inbox-one-key-shared.tandem': (trial) => applyWithTandem(trial, ONE_LONG_KEY, 'shared', BRIEF_MS),
    'one-key-stored.tandem': (trial) => relayAndApply(trial, ONE_LONG_KEY, 'stored', BRIEF_MS),
    'one-key.tandem': (trial) => relayAndApply(trial, ONE_LONG_KEY, 'applied', BRIEF_MS),
    'inbox-10x.tandem': (trial) => applyWithTandem(trial, tenfold(INBOX), 'batch'),
    'inbox-kept.tandem': (trial) => applyWithTandem(trial, { ...INBOX, ...KEPT }, 'batch'),
    'inbox-stuck.tandem': (trial) => applyWithTandem(trial, { ...INBOX, ...STUCK }, 'batch'),
    'enqueue.tandem': (trial) => enqueueWith(trial, INBOX, 'enqueue', SLOW_MS),
    'enqueue-own-id.tandem': (trial) => enqueueWith(trial, INBOX, 'own-id', SLOW_MS),
    'enqueue.by-hand': (trial) => enqueueWith(trial, INBOX, 'plain', SLOW_MS),
    'post.tandem': (trial) => postOrders(trial, 'tandem'),
    'post.prisma': (trial) => postOrders(trial, 'prisma'),
    'loop.tandem': sustainLoop,
    'latency.tandem': (trial) => measureLatency(trial, 'library'),
    'latency-services.tandem': (trial) => measureLatency(trial, 'services'),
    'one-order.tandem': measureOneOrder,
    'saga.tandem': (trial) => checkOut(trial, false),
    'saga.by-hand': (trial) => checkOut(trial, true),
    'idle.tandem': idleShop,
    'idle-many.tandem': idleSubscriptions,
    'fair-busy.tandem': (trial) => passBacklog(trial, { count: 300_000, keys: 8 }, 'outbox'),
    'fair-deep.tandem': (trial) => passBacklog(trial, { count: 1_000_000, keys: 1 }, 'outbox'),
    'fair-types.tandem': (trial) => passBacklog(trial, tenfold(INBOX), 'inbox'),
    'memory-text.tandem': (trial) => carryLargeMessages(trial, 'text'),
    'memory-objects.tandem': (trial) => carryLargeMessages(trial, 'objects'),
    'memory-bound.tandem': (trial) => carryLargeMessages(trial, 'objects', '--heap-growing-percent=30'),
    'memory-orders.tandem': serveLargeOrders,
    'size.tandem': measureRows,
  }
  for (const name of Object.keys(RIVALS) as RivalName[]) {
    cases[`inbox.${name}`] = (trial) => applyWithRival(trial, INBOX, name, SLOW_MS)
  }
  for (const [work, run] of Object.entries(PEER_WORK)) {
    const settings = (name = '') => {
      const found = PEER_SETTINGS[name]
      if (!found) throw new Error(`peer-best.json names no known settings for ${work}; run --tune`)
      return found
    }
    cases[`${work}.peer-best`] = (trial) => run(trial, settings(peerBest[work]))
    cases[`${work}.peer-default`] = (trial) => run(trial, settings(PEER_DEFAULT), BRIEF_MS)
  }
  return cases
}
