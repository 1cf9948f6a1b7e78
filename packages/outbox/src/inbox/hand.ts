// The lanes that a worker has claimed. Each is ready, in a running group, or waiting to be handed back.

import { estimateBytes } from './capacity.ts'
import type { ClaimedLane } from './store.ts'
import type { Claimed, Some } from './types.ts'

/** No run begins later than this after its claim. So a pause takes effect, and handlers that hang keep nothing back. */
const HOLD_MS = 1000
/** Each key brings locks of its own to a shared transaction, which the rest of one key's messages do not. */
const MAX_LANES_IN_SHARE = 50

export interface Lane {
  name: string
  claim: number
  claimedAt: number
  /** Its place in its queue. */
  dueMs: number
  /** Those that have yet to run. */
  messages: Claimed[]
  bytes: number
  /** Whether any of its messages has been applied under this claim. */
  advanced: boolean
  splitThrough: string | undefined
}

/** The messages of one transaction, in the order in which they run, each with its lane. */
export type Group = Some<{ lane: Lane; message: Claimed }>

/** Who may join a message in its transaction. */
export interface Company {
  /** A batch takes one message of each key. Handlers that take turns take as many of a lane as they can. */
  batch: boolean
  size: number
  admits(other: Claimed): boolean
}

export class Hand {
  /** How many messages are ready or running. */
  size = 0
  /** The next turn settles these, and takes them off this list once it has. */
  readonly handedBack: Lane[] = []
  #ready: Lane[] = []
  readonly #held = new Set<Lane>()
  #recalledAt = 0

  constructor(private readonly holdBytes: (bytes: number) => void) {}

  get hasReady(): boolean {
    return this.#ready.length > 0
  }

  get openClaims(): number[] {
    return [...new Set([...this.#held, ...this.handedBack].map(({ claim }) => claim))]
  }

  get messages(): Claimed[] {
    return [...this.#held].flatMap(({ messages }) => messages)
  }

  /** `mayRun` is false for a message that this process does not know. Its lane goes no further here. */
  add(claim: number, claimed: ClaimedLane[], mayRun: (message: Claimed) => boolean): void {
    const claimedAt = performance.now()
    let total = 0
    for (const { name, dueMs, messages } of claimed) {
      const unknown = messages.findIndex((message) => !mayRun(message))
      if (unknown >= 0) messages.length = unknown
      const bytes = messages.reduce((sum, { data }) => sum + estimateBytes(data), 0)
      const lane = {
        name,
        claim,
        claimedAt,
        dueMs,
        messages,
        bytes,
        advanced: false,
        splitThrough: undefined,
      }
      total += bytes
      this.size += messages.length
      this.#held.add(lane)
      this.putBack(lane)
    }
    this.holdBytes(total)
  }

  /** Nothing that is in hand now may begin. */
  recall(): void {
    this.#recalledAt = performance.now()
    this.dropStale()
  }

  wasRecalled = ({ claimedAt }: Lane): boolean => claimedAt <= this.#recalledAt

  dropStale(): void {
    for (const lane of this.#ready.splice(0)) this.putBack(lane)
  }

  /** The next message that is ready, with those that `companyOf` lets join it. */
  take(companyOf: (first: Claimed, lane: Lane) => Company | undefined): Group | undefined {
    let lane = this.#ready.shift()
    for (; lane && this.#isStale(lane); lane = this.#ready.shift()) this.handBack(lane)
    if (!lane) return undefined
    const first = lane.messages[0] as Claimed
    const company = companyOf(first, lane)
    return company ? this.#gather(lane, company) : [{ lane, message: first }]
  }

  /** The first of the lane's messages has been applied. */
  advance(lane: Lane): void {
    lane.messages.shift()
    lane.advanced = true
    this.size--
  }

  /** After its group. It is ready again if it has more that may begin. */
  putBack(lane: Lane): void {
    if (!this.#held.has(lane)) return
    if (lane.messages.length > 0 && !this.#isStale(lane)) this.#ready.push(lane)
    else this.handBack(lane)
  }

  handBack(lane: Lane): void {
    if (!this.#held.delete(lane)) return
    this.size -= lane.messages.length
    lane.messages = []
    this.holdBytes(-lane.bytes)
    this.handedBack.push(lane)
  }

  #isStale = (lane: Lane) => this.wasRecalled(lane) || lane.claimedAt <= performance.now() - HOLD_MS

  #gather(leader: Lane, { batch, size, admits }: Company): Group {
    const group: Group[number][] = []
    const keys = new Set<string | null>()
    const join = (lane: Lane) => {
      const before = group.length
      for (const message of lane.messages) {
        if (group.length === size || !admits(message)) break
        // In an unordered subscription, the messages of one key have a lane each.
        if (batch && message.key !== null && keys.has(message.key)) break
        keys.add(message.key)
        group.push({ lane, message })
      }
      return group.length > before
    }
    join(leader)
    let lanes = 1
    this.#ready = this.#ready.filter((lane) => {
      if (group.length === size || (!batch && lanes === MAX_LANES_IN_SHARE)) return true
      if (this.#isStale(lane) || !join(lane)) return true
      lanes++
      return false
    })
    return group as Group
  }
}
