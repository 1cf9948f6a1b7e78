import { steadyNow } from '../runtime/time.ts'

/** A type that the user's topic permissions forbid. */
export interface Forbidden {
  /** The broker cuts a long reason short, and then this is only the type's beginning. */
  type: string
  isCut: boolean
  error: string
  triedAtMs: number
}

/**
 * The broker tells its size limit and its topic permissions only by closing the channel, which fails every message
 * on it. With them known, the next connection refuses just the messages concerned.
 */
export class BrokerLimits {
  readonly #forbidden = new Map<string, Forbidden>()
  #maxBytes = Infinity
  #learnedAtMs = 0

  /** It is forgotten after a minute, in case it has been raised. */
  get maxBytes(): number {
    return steadyNow() - this.#learnedAtMs < 60_000 ? this.#maxBytes : Infinity
  }

  forbidding(type: string): Forbidden | undefined {
    for (const one of this.#forbidden.values())
      if (one.isCut ? type.startsWith(one.type) : type === one.type) return one
    return undefined
  }

  allow({ type }: Forbidden): void {
    this.#forbidden.delete(type)
  }

  learnFrom = ({ message }: Error): void => {
    const bytes = /larger than .*max size (\d+)/.exec(message)?.[1]
    if (bytes) {
      this.#maxBytes = Number(bytes)
      this.#learnedAtMs = steadyNow()
    }
    const [, type, end] = /access to topic '(.*?)(' in exchange|(?:'[ a-z]*)?\.\.\."$)/s.exec(message) ?? []
    if (type === undefined) return
    const error = `The topic permissions of the relay's user forbid the routing key ${type}. See rabbitmqctl list_topic_permissions`
    this.#forbidden.set(type, { type, isCut: !end?.startsWith("'"), error, triedAtMs: steadyNow() })
  }
}
