import { isDatabaseFault, sqlState } from '@tandem/outbox'
import { overloaded, timedOut } from '@tandem/service'
import pLimit from 'p-limit'

export interface GroupCommitOptions<Input, Output> {
  /** Writes the inputs in one transaction, and gives an output for each, in their order. */
  commit(inputs: Input[], lockTimeoutMs: number): Promise<Output[]>
  /** Inputs with one key need the same lock. */
  keyOf(input: Input): string
  /** A group is closed when the sizes of its inputs add up to `maxSize`. */
  sizeOf(input: Input): number
  maxSize: number
  /** An input that has waited this long is refused, not written. */
  maxWaitMs: number
}

interface Waiter<Input, Output> {
  input: Input
  deadline: number
  resolve(output: Output): void
  reject(error: unknown): void
}

const LOCK_TIMEOUT_MS = 100
const SLOW_GROUP_MS = 50
const MAX_GROUPS = 3
const MAX_ALONE = 3
const MAX_WAITING_PER_KEY = 128

/** Lock timeout, or deadlock. */
const isBlocked = (error: unknown) => ['55P03', '40P01'].includes(sqlState(error) ?? '')

/**
 * Lets concurrent callers share a transaction. An input is written at once when nothing else is;
 * those that arrive meanwhile form the next group. Nobody is answered before their commit.
 *
 * When a group fails for any reason but an outage, its inputs are tried alone, so only the culprit fails.
 * A key that is blocked stays out of the groups until it gets through, and uses one connection at most.
 */
export function groupCommit<Input, Output>(options: GroupCommitOptions<Input, Output>) {
  type Line = Waiter<Input, Output>[]
  const waiting: Line = []
  const setAside = new Map<string, Line>()
  const alone = pLimit(MAX_ALONE)
  let groups = 0
  let lastGroupAt = 0

  async function write(waiters: Line): Promise<void> {
    const now = performance.now()
    for (const late of waiters) if (late.deadline <= now) late.reject(timedOut())
    const live = waiters.filter(({ deadline }) => deadline > now)
    if (live.length === 0) return
    const outputs = await options.commit(
      live.map(({ input }) => input),
      LOCK_TIMEOUT_MS,
    )
    for (const [index, output] of outputs.entries()) live[index]?.resolve(output)
  }

  function takeGroup(): Line {
    let size = 0
    const end = waiting.findIndex(({ input }) => {
      size += options.sizeOf(input)
      return size >= options.maxSize
    })
    return waiting.splice(0, end === -1 ? waiting.length : end + 1)
  }

  /** One group at a time makes the largest groups, and they never wait for each other. Only a slow one is overtaken. */
  async function writeNextGroup(): Promise<void> {
    const mayStart = groups === 0 || (groups < MAX_GROUPS && performance.now() - lastGroupAt > SLOW_GROUP_MS)
    if (!mayStart || waiting.length === 0) return
    const group = takeGroup()
    groups++
    lastGroupAt = performance.now()
    try {
      await write(group)
    } catch (error) {
      const outage = isDatabaseFault(error) && !isBlocked(error)
      for (const waiter of group) outage ? waiter.reject(error) : putAside(waiter)
    }
    groups--
    void writeNextGroup()
  }

  function putAside(waiter: Waiter<Input, Output>): void {
    const key = options.keyOf(waiter.input)
    const line = setAside.get(key) ?? []
    setAside.set(key, line)
    if (line.push(waiter) === 1) void writeAlone(key, line)
  }

  /** Tries the first in line. After each short wait for a lock it gives its connection to the next key. */
  async function writeAlone(key: string, line: Line): Promise<void> {
    for (let first = line[0]; first; first = line[0]) {
      const attempt = [first]
      try {
        await alone(() => write(attempt))
        line.shift()
        if (first.deadline > performance.now()) break
      } catch (error) {
        if (!isBlocked(error)) line.shift()?.reject(error)
      }
    }
    setAside.delete(key)
    waiting.unshift(...line)
    void writeNextGroup()
  }

  return (input: Input) =>
    new Promise<Output>((resolve, reject) => {
      const waiter = { input, resolve, reject, deadline: performance.now() + options.maxWaitMs }
      const line = setAside.get(options.keyOf(input))
      if (line && line.length >= MAX_WAITING_PER_KEY) return reject(overloaded())
      ;(line ?? waiting).push(waiter)
      void writeNextGroup()
    })
}
