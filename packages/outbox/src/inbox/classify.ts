// What kind of failure a thrown value is. It goes by classes and codes, and never by what an error says.

import { isDatabaseFault, sqlState } from '../database/faults.ts'
import { hasLeaked } from '../database/guard.ts'
import { Rejection, Setback, Unavailable } from '../errors.ts'
import { causesOf, concealedIn, storableText } from '../runtime/describe-error.ts'
import { hideValues } from '../runtime/hide-secrets.ts'
import { Expired } from './expiry.ts'
import type { ParkedReason } from './types.ts'

export class HandlerTimeout extends Error {
  override readonly name = 'HandlerTimeout'
}

/** No handler may run this message. */
export class Unfit extends Error {
  constructor(
    readonly reason: Extract<ParkedReason, 'invalid' | 'deaths' | 'compensation_failed'>,
    message: string,
  ) {
    super(message)
  }
}

export type Fault =
  /** Declared by the handler: a verdict now, and a verdict once the retries are spent. */
  | { kind: 'rejection'; reason: string }
  | { kind: 'setback' }
  /** Undeclared: what no message can deserve, what took too long, and all the rest. */
  | { kind: 'bug' | 'timeout' | 'error' }
  | { kind: 'outage'; askedWaitMs: unknown }
  /** Part of the work may have been committed. */
  | { kind: 'leak' }
  /** No handler ran, since the time that its sender allowed was over. */
  | { kind: 'expired' }
  | { kind: 'unfit'; reason: Unfit['reason'] }

/** JavaScript's, Prisma's and TypeORM's names for code that cannot be right. */
const BUGS =
  /^(ReferenceError|PrismaClientValidationError|EntityPropertyNotFoundError|EntityMetadataNotFoundError)$/
const TANDEM_BUGS =
  /^(invalid_message|invalid_option|id_conflict|transaction_managed|no_check_back|write_outside_transaction|not_in_transaction)$/
/** A mistake of syntax, a name that does not exist or a missing right; and a column that the code does not fill. */
const SQL_BUGS = /^(42...|23502)$/
/** Their classes are outages, but a query can earn them itself: the statement timeout, and the limit on temporary files. */
const TOO_COSTLY = /^(57014|53400)$/
/** Node's and undici's codes for a request that reached no server. */
const UNREACHED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$/

type Fields = { name?: unknown; code?: unknown; cause?: unknown; syscall?: unknown }

const reachedNoServer = ({ code, syscall }: Fields) => UNREACHED.test(`${code}`) || syscall === 'connect'

/** `fetch` reports a failure of the network as a TypeError too, but with a cause. */
const isBug = ({ name, code, cause }: Fields) =>
  BUGS.test(`${name}`) ||
  (name === 'TypeError' && cause === undefined) ||
  (name === 'TandemError' && TANDEM_BUGS.test(`${code}`))

export function classify(thrown: unknown): Fault {
  try {
    if (thrown instanceof Unfit) return { kind: 'unfit', reason: thrown.reason }
    if (thrown instanceof Expired) return { kind: 'expired' }
    if (hasLeaked(thrown)) return { kind: 'leak' }
    const causes = causesOf(thrown)
    const unavailable = causes.find((error) => error instanceof Unavailable)
    if (unavailable) return { kind: 'outage', askedWaitMs: unavailable.retryAfterMs }
    const state = sqlState(thrown) ?? ''
    if (thrown instanceof HandlerTimeout || TOO_COSTLY.test(state)) return { kind: 'timeout' }
    if (isDatabaseFault(thrown)) return { kind: 'outage', askedWaitMs: undefined }
    if (thrown instanceof Rejection) return { kind: 'rejection', reason: reasonOf(thrown) }
    if (causes.some((error) => error instanceof Setback)) return { kind: 'setback' }
    const errors = causes.map((error): Fields => Object(error))
    if (errors.some(reachedNoServer)) return { kind: 'outage', askedWaitMs: undefined }
    return { kind: SQL_BUGS.test(state) || errors.some(isBug) ? 'bug' : 'error' }
  } catch {
    return { kind: 'error' } // A value whose getters throw.
  }
}

/** A compensation may act on a reason such as `frozen`, so that stays even if a sensitive field has the same word. */
function reasonOf(rejection: Rejection): string {
  const reason = `${rejection.reason}`
  return storableText(/^[a-z_]+$/.test(reason) ? reason : hideValues(reason, concealedIn(rejection)), 255)
}

export const isUndeclared = ({ kind }: Fault): boolean =>
  kind === 'bug' || kind === 'timeout' || kind === 'error'
