import type { Socket } from 'node:net'
import { callbackify } from 'node:util'
import pg from 'pg'
import { requireInteger } from '../errors.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { describeError } from '../runtime/describe-error.ts'
import { exposeRollbacks } from './expose-rollbacks.ts'
import { ConnectionFault } from './faults.ts'
import { PgConnection } from './pg-connection.ts'
import { types } from './type-parsers.ts'
import { connectionOptions } from './url.ts'
import { watchPool } from './watch-pool.ts'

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
  /** pg's TLS options, such as `ca`, `cert` and `key`. They add to those in the URL. */
  ssl?: pg.PoolConfig['ssl']
  /** Replaces the URL's. A function is asked for each new connection, which suits a password that expires. */
  password?: pg.PoolConfig['password']
}

const OPTIONS: OptionNames<PoolOptions> = {
  max: true,
  applicationName: true,
  connectTimeoutMs: true,
  lockTimeoutMs: true,
  statementTimeoutMs: true,
  ssl: true,
  password: true,
}

/** Ends the transaction of a frozen process, and so frees its locks. */
export const IDLE_IN_TRANSACTION_MS = 20_000

/** A connection that is read-only from the start is tried afresh this often, in case a failover has ended. */
const READ_ONLY_LIFETIME_MS = 1000

type ConnectCallback = Parameters<pg.Pool['connect']>[0]

/** A pg pool whose connections have timeouts on both ends, run in UTC, and are replaced when in doubt. */
export class Pool extends pg.Pool {
  /** What each session sets. */
  readonly settings: Record<string, string | number>
  readonly #silenceMs: number
  readonly #usableUntil = new Map<pg.ClientBase, number>()
  #behindPooler = false

  constructor(
    target: string | pg.PoolConfig,
    readonly limits: PoolOptions,
  ) {
    const { max = 10, connectTimeoutMs = 5000, lockTimeoutMs = 2000, statementTimeoutMs = 10_000 } = limits
    const { ssl, password, applicationName } = limits
    super({
      application_name: applicationName ?? 'tandem',
      ...(typeof target === 'object'
        ? target
        : connectionOptions({ connectionString: `${target}`, ssl, password })),
      max: requireInteger('max', max, 1),
      connectionTimeoutMillis: requireInteger('connectTimeoutMs', connectTimeoutMs, 1),
      idleTimeoutMillis: 60_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
    })
    this.#silenceMs = requireInteger('statementTimeoutMs', statementTimeoutMs, 1, 86_400_000) + 2000
    this.settings = {
      lock_timeout: requireInteger('lockTimeoutMs', lockTimeoutMs, 1),
      statement_timeout: statementTimeoutMs,
      idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_MS,
      tcp_user_timeout: IDLE_IN_TRANSACTION_MS,
    }
    watchPool(this)
    this.on('remove', (client) => this.#usableUntil.delete(client))
    this.on('release', (_error, client) => {
      const connection = PgConnection.of(client)
      if (connection?.readOnly) this.retireAll()
      // The next borrower's writes would join the open transaction, and be lost with it.
      if (connection && connection.status !== 'I') void connection.client.end()
    })
  }

  /** Whether a pooler such as PgBouncer stands in between. Known once a connection has been made. */
  get behindPooler(): boolean {
    return this.#behindPooler
  }

  /** A pool of one connection to the same database, for LISTEN. */
  dedicated(): Pool {
    return new Pool({ ...this.options, password: this.options.password }, { ...this.limits, max: 1 })
  }

  /** No connection that is open now is lent again. What ails one has likely struck its peers too. */
  retireAll(): void {
    for (const client of this.#usableUntil.keys()) this.#usableUntil.set(client, 0)
  }

  override connect(): Promise<pg.PoolClient>
  override connect(callback: ConnectCallback): void
  override connect(callback?: ConnectCallback): Promise<pg.PoolClient> | undefined {
    if (!callback) return this.#checkOut()
    callbackify(() => this.#checkOut())((error, client) =>
      callback(error ?? undefined, client, client?.release),
    )
  }

  async #checkOut(): Promise<pg.PoolClient> {
    let client: pg.PoolClient | undefined
    try {
      client = await super.connect()
      const usableUntil = this.#usableUntil.get(client) ?? (await this.#configure(client))
      if (usableUntil > performance.now()) return client
    } catch (cause) {
      client?.release(true)
      throw new ConnectionFault(`Cannot reach the database: ${describeError(cause).error}`, { cause })
    }
    client.release(true)
    return this.#checkOut()
  }

  /**
   * A pooler gives its clients a process id of its own making. Behind one, session settings would leak
   * to other clients, so only the time zone is set, which poolers keep for each client.
   */
  async #configure(client: pg.PoolClient): Promise<number> {
    const statement = {
      text: `select set_config('TimeZone', 'UTC', false), current_setting('transaction_read_only')::boolean as read_only,
               (select count(set_config(key, value, false)) from json_each_text($2) where pg_backend_pid() = $1) > 0 as direct`,
      values: [Reflect.get(client, 'processID'), JSON.stringify(this.settings)],
      query_timeout: this.options.connectionTimeoutMillis,
      types,
    }
    const { rows } = await client.query<{ direct: boolean; read_only: boolean }>(statement)
    this.#behindPooler = !rows[0]?.direct
    const connection = PgConnection.of(client)
    if (connection) {
      this.#hangUpOnSilence(connection)
      exposeRollbacks(connection)
    }
    const usableUntil = rows[0]?.read_only ? performance.now() + READ_ONLY_LIFETIME_MS : Infinity
    this.#usableUntil.set(client, usableUntil)
    return usableUntil
  }

  /** The server's own timeouts cannot help when the network has swallowed it. */
  #hangUpOnSilence(connection: PgConnection): void {
    const socket = connection.client.connection.stream as Socket
    socket.setTimeout(this.#silenceMs).on('timeout', () => {
      if (!connection.busy) return
      this.retireAll()
      connection.hangUp(new ConnectionFault(`The database did not answer within ${this.#silenceMs} ms`))
    })
  }
}

export function createPool(url: string, options: PoolOptions = {}): Pool {
  requireKnownOptions('createPool', options, OPTIONS)
  return new Pool(typeof url === 'string' ? url : '', options)
}
