import { readFileSync, writeFileSync } from 'node:fs'

/** Every one of these keeps each key in order. Those with no `pool` change none of the peer's defaults. */
export type PeerSettings =
  | { listener: 'replication'; pool?: number; segments?: boolean; limit?: number }
  | { listener: 'polling'; pool?: number; batch?: number; intervalMs?: number; whole?: boolean }

export const PEER_SETTINGS: Record<string, PeerSettings> = {
  'replication-default': { listener: 'replication' },
  'polling-default': { listener: 'polling' },
}
for (const pool of [4, 10, 32]) {
  PEER_SETTINGS[`segment-pool${pool}`] = { listener: 'replication', segments: true, pool }
}
for (const [pool, limit] of [
  [10, 20],
  [20, 20],
  [32, 64],
  [64, 64],
] as const) {
  PEER_SETTINGS[`segment-pool${pool}-limit${limit}`] = {
    listener: 'replication',
    segments: true,
    pool,
    limit,
  }
}
for (const [pool, batch, intervalMs] of [
  [10, 100, 10],
  [10, 100, 100],
  [10, 1000, 10],
  [32, 300, 10],
  [32, 1000, 10],
] as const) {
  PEER_SETTINGS[`polling-pool${pool}-batch${batch}-${intervalMs}ms`] = {
    listener: 'polling',
    pool,
    batch,
    intervalMs,
  }
}
for (const [pool, batch] of [
  [10, 1000],
  [32, 250],
  [32, 1000],
  [64, 1000],
] as const) {
  PEER_SETTINGS[`polling-pool${pool}-whole${batch}`] = {
    listener: 'polling',
    pool,
    batch,
    intervalMs: 10,
    whole: true,
  }
}

/** The peer has no default listener. This is the faster of the two as they come. */
export const PEER_DEFAULT = 'replication-default'

const BEST_FILE = new URL('../../peer-best.json', import.meta.url)

/** The name of the winning settings for each kind of work, as `--tune` last found them. */
export const readPeerBest = (): Record<string, string> => JSON.parse(readFileSync(BEST_FILE, 'utf8'))

export function savePeerBest(work: string, name: string): void {
  writeFileSync(BEST_FILE, `${JSON.stringify({ ...readPeerBest(), [work]: name }, null, 2)}\n`)
}
