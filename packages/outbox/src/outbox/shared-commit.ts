import { AsyncResource } from 'node:async_hooks'
import { isDatabaseFault, sqlState } from '../database/faults.ts'
import { hasLeaked } from '../database/guard.ts'
import { requireInteger, TandemError } from '../errors.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { type CommitOutcome, CommitQueue, type SharedCall } from './commit-queue.ts'
import type { Outbox, TransactionOptions } from './types.ts'

type Work<Tx, Result> = (tx: Tx, outbox: Outbox) => Promise<Result>

export interface SharedCommitOptions<Tx, Input, Result> {
  /** Does what each caller's own work would have done, for two or more. Gives their results, in order. */
  writeBatch(tx: Tx, outbox: Outbox, inputs: Input[]): Promise<Result[]>
  /** Names what an input locks, usually its message's key. While that is blocked, only its callers wait. */
  key(input: Input): string
  /** How much of a batch an input fills. Default 1. */
  size?: ((input: Input) => number) | undefined
  /** A batch is closed when its sizes add up to this. Default 250. */
  batchSize?: number | undefined
  /** A caller whose turn has not come by then is refused, with nothing written. Default 5 s. */
  maxWaitMs?: number | undefined
}

const OPTIONS: OptionNames<SharedCommitOptions<unknown, unknown, unknown>> = {
  writeBatch: true,
  key: true,
  size: true,
  batchSize: true,
  maxWaitMs: true,
}

export interface SharedCommit<Tx, Input, Result> {
  /** Give this to `tandem.transaction`, in place of its options. */
  with(input: Input): Sharing<Tx, Result>
}

export interface Sharing<Tx, Result> {
  join(work: Work<Tx, Result>): Promise<Result>
}

/** Short, because a whole batch waits for one locked row. A blocked caller tries again, alone. */
const LOCK_TIMEOUT_MS = 100

/** A lock timeout or a deadlock. Either has rolled the transaction back. */
const isBlocked = (error: unknown) => ['55P03', '40P01'].includes(sqlState(error) ?? '')

/**
 * Lets concurrent transactions share one commit. A caller that is alone runs its own work; those that
 * arrive meanwhile go to `writeBatch` together. Nobody is answered before their commit.
 */
export function createSharedCommit<Tx, Input, Result>(
  transaction: <T>(work: Work<Tx, T>, options: TransactionOptions) => Promise<T>,
  options: SharedCommitOptions<Tx, Input, Result>,
): SharedCommit<Tx, Input, Result> {
  requireKnownOptions('sharedCommit', options, OPTIONS)

  interface Caller extends SharedCall {
    input: Input
    work: Work<Tx, Result>
    scope: AsyncResource
    resolve(result: Result): void
  }

  const { writeBatch, key, size = () => 1 } = options
  if ([writeBatch, key, size].some((given) => typeof given !== 'function')) {
    throw new TandemError('invalid_option', 'writeBatch, key and size of a shared commit must be functions')
  }
  const queue = new CommitQueue(commit, {
    batchSize: requireInteger('batchSize', options.batchSize ?? 250, 1),
    maxWaitMs: requireInteger('maxWaitMs', options.maxWaitMs ?? 5000, 1),
  })
  // Whoever happens to start a transaction must not lend its trace, or other async context, to the rest.
  const nobodysScope = new AsyncResource('TandemSharedCommit')

  async function write(tx: Tx, outbox: Outbox, callers: Caller[]): Promise<Result[]> {
    const [first] = callers
    if (first && callers.length === 1) return [await first.work(tx, outbox)]
    const inputs = callers.map(({ input }) => input)
    const results = await writeBatch(tx, outbox, inputs)
    if (results?.length === callers.length) return results
    throw new TandemError('invalid_option', 'writeBatch must give one result for each input')
  }

  async function commit(callers: Caller[]): Promise<CommitOutcome> {
    const alone = callers.length === 1 ? callers[0] : undefined
    let writing = false
    const work: Work<Tx, Result[]> = async (tx, outbox) => {
      writing = true
      const results = await write(tx, outbox, callers)
      writing = false
      return results
    }
    try {
      const results = await (alone?.scope ?? nobodysScope).runInAsyncScope(() =>
        transaction(work, { lockTimeoutMs: LOCK_TIMEOUT_MS }),
      )
      for (const [index, caller] of callers.entries()) caller.resolve(results[index] as Result)
      return 'committed'
    } catch (error) {
      if (isBlocked(error)) return 'retry'
      // A fault before the writing is nobody's doing. One after it may hide a commit, which must not repeat.
      if (!alone && !hasLeaked(error) && (writing || !isDatabaseFault(error))) return 'retry'
      for (const caller of callers) caller.reject(error)
      return 'failed'
    }
  }

  return {
    with: (input) => ({
      join: (work) =>
        new Promise((resolve, reject) => {
          const scope = new AsyncResource('TandemSharedCommit')
          const filled = requireInteger('size', size(input), 0)
          queue.add({ key: key(input), size: filled, input, work, scope, resolve, reject })
        }),
    }),
  }
}
