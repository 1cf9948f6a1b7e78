// What the subscriptions of a process share: the application's connections, memory, and the right to run alone.

const MEMORY_BYTES = 64 * 2 ** 20
/** A subscription that holds less than this never waits for another's handlers to free memory. */
const LITTLE_BYTES = 2 ** 20
/** What V8 takes for an empty object. So parsed JSON may weigh 20 times its text. */
const BYTES_PER_VALUE = 64
/** Of the pool, for the application's own requests. */
const CONNECTIONS_LEFT = 2
const DEFAULT_CONNECTIONS = 8

/** About the memory that a payload takes, as text and parsed. A comma inside a string errs on the safe side. */
export function estimateBytes(json: string): number {
  let values = 1
  for (let at = json.indexOf(','); at >= 0; at = json.indexOf(',', at + 1)) values++
  return 2 * json.length + values * BYTES_PER_VALUE
}

interface Holder {
  /** The most connections that it takes at once. */
  readonly maxConnections: number
}

interface Holding {
  bytes: number
  connections: number
  /** Runs that wait for a connection, first come first. */
  waiting: (() => void)[]
  /** Told when memory comes free, if it was refused some. */
  onFree: (() => void) | undefined
}

export class Capacity {
  /** The connections that a subscription takes, unless its `concurrency` says otherwise. */
  readonly perSubscription: number
  readonly #holdings = new Map<Holder, Holding>()
  #bytes = 0
  #connections = 0
  #budget: number | undefined
  #running = 0
  #runningAlone = false
  readonly #waitingToRun: { alone: boolean; begin(): void }[] = []

  constructor(private readonly poolSize: number) {
    this.perSubscription = Math.max(1, Math.min(DEFAULT_CONNECTIONS, poolSize - CONNECTIONS_LEFT))
  }

  add(holder: Holder): void {
    this.#holdings.set(holder, { bytes: 0, connections: 0, waiting: [], onFree: undefined })
  }

  /** Asked before a claim. A subscription may hold as much memory as it leaves free. */
  mayClaim(holder: Holder, onFree: () => void): boolean {
    const holding = this.#of(holder)
    if (holding.bytes < Math.max(LITTLE_BYTES, MEMORY_BYTES - this.#bytes)) return true
    holding.onFree = onFree
    return false
  }

  /** A negative number gives memory back. */
  holdBytes(holder: Holder, bytes: number): void {
    this.#of(holder).bytes += bytes
    this.#bytes += bytes
    if (bytes >= 0) return
    for (const holding of this.#holdings.values()) {
      holding.onFree?.()
      holding.onFree = undefined
    }
  }

  /** Gives a promise only if the caller must wait. Either way it must call `giveConnection` afterwards. */
  takeConnection(holder: Holder): Promise<void> | undefined {
    const holding = this.#of(holder)
    if (!this.#mayConnect(holder, holding)) return new Promise((resolve) => holding.waiting.push(resolve))
    this.#addConnections(holding, 1)
    return undefined
  }

  /** Of those that wait, the subscription that holds the fewest goes first. Among equals they take turns. */
  giveConnection(holder: Holder): void {
    this.#addConnections(this.#of(holder), -1)
    for (;;) {
      let next: [Holder, Holding] | undefined
      for (const entry of this.#holdings) {
        const [, { waiting, connections }] = entry
        const fewer = !next || connections < next[1].connections
        if (waiting.length > 0 && fewer && this.#mayConnect(...entry)) next = entry
      }
      if (!next) return
      this.#holdings.delete(next[0])
      this.#holdings.set(...next)
      this.#addConnections(next[1], 1)
      next[1].waiting.shift()?.()
    }
  }

  /** A message that may be killing the process runs `alone` in it, so that no other is blamed. `endRun` must follow. */
  beginRun(alone: boolean): Promise<void> | undefined {
    if (alone || this.#runningAlone || this.#waitingToRun.length > 0) {
      return new Promise((begin) => {
        this.#waitingToRun.push({ alone, begin })
        this.#admitRuns()
      })
    }
    this.#running++
    return undefined
  }

  endRun(): void {
    this.#running--
    this.#runningAlone = false
    this.#admitRuns()
  }

  #admitRuns(): void {
    for (let next = this.#waitingToRun[0]; next; next = this.#waitingToRun[0]) {
      if (this.#runningAlone || (next.alone && this.#running > 0)) return
      this.#waitingToRun.shift()
      this.#running++
      this.#runningAlone = next.alone
      next.begin()
    }
  }

  #mayConnect(holder: Holder, { connections }: Holding): boolean {
    // Whoever sets a concurrency that needs the whole pool means it.
    this.#budget ??= Math.max(
      this.poolSize - CONNECTIONS_LEFT,
      ...[...this.#holdings.keys()].map(({ maxConnections }) => Math.min(maxConnections, this.poolSize)),
    )
    const free = this.#budget - this.#connections
    if (free <= 0 || connections >= holder.maxConnections) return false
    if (connections === 0) return true
    // The last few are kept for subscriptions that have none, so that handlers which hang hold up only their own.
    let idle = 0
    for (const other of this.#holdings.values()) if (other.connections === 0) idle++
    return free > Math.min(idle, Math.ceil(this.#budget / 4))
  }

  #addConnections(holding: Holding, count: number): void {
    holding.connections += count
    this.#connections += count
  }

  #of = (holder: Holder) => this.#holdings.get(holder) as Holding
}
