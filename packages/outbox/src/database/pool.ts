import pg from 'pg'
import { requireInteger, TandemError } from '../errors.ts'
import { describeError } from '../runtime/describe-error.ts'
import { guardCheckout } from './checkout.ts'
import { ConnectionFault } from './faults.ts'

export interface PoolOptions {
  /** Connections at most. Default 10. */
  max?: number | undefined
  applicationName?: string | undefined
  /** How long to wait for a connection, new or pooled. Default 5 s. */
  connectTimeoutMs?: number | undefined
  /** How long a statement may wait for a lock. Default 2 s. */
  lockTimeoutMs?: number | undefined
  /** How long a statement may run. Default 10 s; 2 s after that the client hangs up. */
  statementTimeoutMs?: number | undefined
  /** pg's TLS options, where `sslmode` in the URL is not enough. */
  ssl?: pg.PoolConfig['ssl']
}

/** Ends the transaction of a frozen process, and so frees its locks. */
export const IDLE_IN_TRANSACTION_MS = 20_000

type ConnectCallback = Parameters<pg.Pool['connect']>[0]

/** A pg pool whose connections have timeouts on both ends, run in UTC, and are guarded as in checkout.ts. */
export class Pool extends pg.Pool {
  readonly #url: string
  readonly #options: PoolOptions
  readonly #settings: [string, string][]
  readonly #deadlineMs: number
  readonly #openedAt = new WeakMap<pg.ClientBase, number>()
  #lastSilenceAt = 0
  #behindPooler = false

  constructor(url: string, options: PoolOptions) {
    const { max = 10, connectTimeoutMs = 5000, lockTimeoutMs = 2000, statementTimeoutMs = 10_000 } = options
    super({
      connectionString: url,
      max: requireInteger('max', max, 1),
      connectionTimeoutMillis: requireInteger('connectTimeoutMs', connectTimeoutMs, 1),
      idleTimeoutMillis: 60_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      application_name: options.applicationName ?? 'tandem',
      ssl: options.ssl,
      onConnect: (client) => this.#configure(client),
    })
    this.#url = url
    this.#options = options
    this.#deadlineMs = requireInteger('statementTimeoutMs', statementTimeoutMs, 1, 86_400_000) + 2000
    this.#settings = [
      ['lock_timeout', `${requireInteger('lockTimeoutMs', lockTimeoutMs, 1)}`],
      ['statement_timeout', `${statementTimeoutMs}`],
      ['idle_in_transaction_session_timeout', `${IDLE_IN_TRANSACTION_MS}`],
    ]
    // pg has already dropped the idle connection that failed. Unheard, the event would end the process.
    this.on('error', () => {})
  }

  /** Whether a pooler such as PgBouncer stands in between. Known once a connection has been made. */
  get behindPooler(): boolean {
    return this.#behindPooler
  }

  /** A pool of one connection to the same database, for LISTEN. */
  dedicated(): Pool {
    return new Pool(this.#url, { ...this.#options, max: 1 })
  }

  override connect(): Promise<pg.PoolClient>
  override connect(callback: ConnectCallback): void
  override connect(callback?: ConnectCallback): Promise<pg.PoolClient> | undefined {
    if (!callback) return this.#checkOut()
    super.connect(callback)
  }

  // pg's own `query` borrows through the callback form of `connect`, and would miss the guards.
  override query = (async (...args: unknown[]) => {
    if (typeof args.at(-1) === 'function') return Reflect.apply(pg.Pool.prototype.query, this, args)
    const client = await this.#checkOut()
    try {
      return await Reflect.apply(client.query, client, args)
    } finally {
      client.release()
    }
  }) as pg.Pool['query']

  async #checkOut(): Promise<pg.PoolClient> {
    const client = await super.connect().catch((cause: unknown) => {
      throw new ConnectionFault(`Cannot reach the database: ${describeError(cause).error}`, { cause })
    })
    // What silenced one connection has likely silenced its peers, and each would take a deadline to show it.
    if ((this.#openedAt.get(client) ?? 0) < this.#lastSilenceAt) {
      client.release(true)
      return this.#checkOut()
    }
    const onSilence = () => {
      this.#lastSilenceAt = performance.now()
    }
    const afterBegin = this.#behindPooler
      ? this.#settings.map(([name, value]) => `set local ${name} = ${value}`).join(';')
      : undefined
    return guardCheckout(client, { deadlineMs: this.#deadlineMs, afterBegin, onSilence })
  }

  /**
   * A pooler gives its clients a process id of its own making. Behind one, session settings would leak
   * to other clients, so only the time zone is set, which poolers keep for each client.
   */
  async #configure(client: pg.ClientBase): Promise<void> {
    const settings = [
      ...this.#settings,
      ['default_transaction_isolation', 'read committed'],
      ['tcp_user_timeout', `${IDLE_IN_TRANSACTION_MS}`],
    ]
    const statement = {
      text: `select set_config('TimeZone', 'UTC', false), (
               select count(set_config(setting ->> 0, setting ->> 1, false))
               from json_array_elements($2) setting where pg_backend_pid() = $1) > 0 as direct`,
      values: [Reflect.get(client, 'processID'), JSON.stringify(settings)],
      query_timeout: this.options.connectionTimeoutMillis,
    }
    const { rows } = await client.query<{ direct: boolean }>(statement)
    this.#behindPooler = !rows[0]?.direct
    this.#openedAt.set(client, performance.now())
  }
}

export function createPool(url: string, options: PoolOptions = {}): Pool {
  if (typeof url !== 'string' || !/^postgres(ql)?:\/\//.test(url)) {
    throw new TandemError('invalid_option', 'The database URL must begin with postgres:// or postgresql://')
  }
  return new Pool(url, options)
}
