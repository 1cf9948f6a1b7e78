import { setTimeout as sleep } from 'node:timers/promises'
import type { Server } from '@tandem/servers'
import type { FaultProxy } from './proxy.ts'
import type { Random } from './random.ts'
import { whileSuspended } from './signals.ts'

/** A process, and its ways to the two servers. */
export interface Victim {
  role: string
  pid: number
  database: FaultProxy
  broker: FaultProxy
  kill(): Promise<void>
  restart(): Promise<void>
  ready(): Promise<void>
}

export interface Fault {
  /** Two faults never have the same target at once. */
  target: Victim | Victim[] | Server
  name: string
  /** Resolves when the fault is over and whatever it ended has been started again. */
  strike(): Promise<unknown>
}

/** Past the workers' lease of 10 s, and so past the relays' too. */
const LONG_MS = 12_000

const healAfter = (proxy: FaultProxy, until: Promise<unknown>) => until.then(() => proxy.heal())
const restart = (victim: Victim) => victim.restart().then(() => victim.ready())

type Kind<Target> = [weight: number, name: string, strike: (target: Target, ms: number) => Promise<unknown>]

const PROCESS_FAULTS: Kind<Victim>[] = [
  [6, 'killed', (victim) => victim.kill().then(() => restart(victim))],
  [2, 'stopped and started', restart],
  [5, 'suspended', (victim, ms) => whileSuspended(victim, () => sleep(ms))],
  [
    4,
    'loses the reply to a COMMIT',
    // A relay opens no transactions, so for one this comes to a cut.
    ({ database }, ms) =>
      healAfter(database, Promise.race([database.cutCommitReply(), sleep(ms).then(database.cut)])),
  ],
  ...(['database', 'broker'] as const).flatMap((way): Kind<Victim>[] => [
    [3, `${way} connections cut`, async (victim) => victim[way].cut()],
    ...(['refuse', 'delay', 'blackhole'] as const).map(
      (harm): Kind<Victim> => [
        2,
        `${way} ${harm}`,
        (victim, ms) => {
          victim[way][harm](150)
          return healAfter(victim[way], sleep(ms))
        },
      ],
    ),
  ]),
]

const SERVER_FAULTS: Kind<Server>[] = [
  [2, 'killed', (server) => server.kill().then(server.start)],
  [1, 'stopped and started', (server) => server.stop().then(server.start)],
]

const pickWeighted = <Target>(random: Random, kinds: Kind<Target>[]) =>
  random.pick(kinds.flatMap((kind) => Array<Kind<Target>>(kind[0]).fill(kind)))

/** The next fault of a run. Most are short, and one in eight outlasts every lease. */
export function drawFault(random: Random, victims: Victim[], servers: Record<string, Server> = {}): Fault {
  const ms = random.chance(1 / 8) ? LONG_MS : random.between(200, 2000)
  if (Object.keys(servers).length > 0 && random.chance(0.1)) {
    const [label, server] = random.pick(Object.entries(servers))
    const [, name, strike] = pickWeighted(random, SERVER_FAULTS)
    return { target: server, name: `${label}: ${name}`, strike: () => strike(server, ms) }
  }
  const victim = random.pick(victims)
  const [, name, strike] = pickWeighted(random, PROCESS_FAULTS)
  const label = `${victim.role} ${victims.filter(({ role }) => role === victim.role).indexOf(victim) + 1}`
  return { target: victim, name: `${label}: ${name}`, strike: () => strike(victim, ms) }
}

/** Lets up to `limit` faults overlap. */
export function overlapFaults(limit: number) {
  const active = new Map<Fault, Promise<void>>()
  let fail: (error: Error) => void
  const failed = new Promise<never>((_, reject) => {
    fail = reject
  })
  async function waitWhile(isBusy: () => boolean) {
    while (isBusy()) await Promise.race(active.values())
  }
  const isTaken = (target) => [...active.keys()].some((fault) => [fault.target].flat().includes(target))
  return {
    /** Rejects as soon as a fault cannot be ended. Whatever fails after that is only a consequence. */
    failed,
    roomFor: ({ target }: Fault) => waitWhile(() => active.size >= limit || [target].flat().some(isTaken)),
    begin(fault: Fault) {
      const ended = fault
        .strike()
        .catch((cause) => fail(new Error(`This fault could not be ended: ${fault.name}`, { cause })))
      active.set(
        fault,
        ended.then(() => void active.delete(fault)),
      )
    },
    over: () => waitWhile(() => active.size > 0),
  }
}
