import { act, setPaused } from './act/act.ts'
import type { ActOptions, Actor, ActResult } from './act/types.ts'
import { checkOneOf } from './check-input.ts'
import { refusingUnknownOptions } from './check-options.ts'
import { edit } from './edit/edit.ts'
import type { EditResult, EditTarget } from './edit/types.ts'
import { giveUpFuse, resetFuse } from './fuse/actions.ts'
import type { GiveUpResult } from './fuse/types.ts'
import { withoutJit } from './in-transaction.ts'
import { type ActionsQuery, count, list, listActions } from './read/list.ts'
import { groupParked } from './read/parked.ts'
import { countBacklog } from './read/read-backlog.ts'
import { createSeriesReader, STEP_MS } from './read/read-series.ts'
import { readStatus } from './read/read-status.ts'
import { type CountOptions, Recount } from './read/recount.ts'
import type {
  Count,
  DetailOf,
  Filter,
  ListQuery,
  Page,
  ParkedGroup,
  RecordedAction,
  RowOf,
} from './read/row-types.ts'
import { reveal, show } from './read/show.ts'
import type { Overview, Status } from './read/status-types.ts'
import { type ReadModel, readReadModels } from './rebuild/read-models.ts'
import { type RebuildOptions, type RebuildResult, rebuild } from './rebuild/rebuild.ts'
import { mayAct } from './record.ts'
import { listSagas, showSaga } from './saga/read-sagas.ts'
import type { SagaDetail, SagaQuery, SagaRow } from './saga/types.ts'
import { acceptLoss, renewStreamId, retire, takeOver, unbind } from './stream/actions.ts'
import type { LossOptions, LossResult, RemoveOptions } from './stream/types.ts'
import type { ActionOf, NamedDatabase, Table } from './tables.ts'

/** The operations on one database. Bad input throws `AdminError`; anything else thrown is the database's. */
export interface Admin {
  /** What results call this database. */
  readonly name: string
  /** False for a role that may only look, and on a read-only server. */
  mayAct(): Promise<boolean>
  status(): Promise<Status>
  /** The status, and the last 15 minutes in steps of 10 seconds. */
  overview(options?: CountOptions): Promise<Overview>
  list<T extends Table>(table: T, query?: ListQuery): Promise<Page<RowOf[T]>>
  count(table: Table, filter?: Filter): Promise<Count>
  /** Empty for an unknown id. An inbox has one row for each subscription that received the message. */
  show<T extends Table>(table: T, messageId: string): Promise<DetailOf[T][]>
  /** The same with its sensitive fields, which is recorded as an action. */
  reveal<T extends Table>(table: T, messageId: string, by: Actor): Promise<DetailOf[T][]>
  /** The largest 100 groups of parked messages, largest first. */
  parked(options?: CountOptions): Promise<ParkedGroup[]>
  /** Acts on every row that matches and allows the action. One row is `{ positions: [row.position] }`. */
  act<T extends Table>(table: T, action: ActionOf<T>, filter: Filter, options: ActOptions): Promise<ActResult>
  /** Replaces a parked inbox message's payload with this JSON text, and replays it. The record keeps both. */
  edit(target: EditTarget, payload: string, options: ActOptions): Promise<EditResult>
  /** Closes a blown fuse, so that its messages run with their attempts given back. */
  resetFuse(id: string, by: Actor): Promise<{ changed: boolean }>
  /** Sends the messages that wait for a fuse to their last resort. */
  giveUpFuse(id: string, options: ActOptions): Promise<GiveUpResult>
  pause(subscription: string, by: Actor): Promise<{ changed: boolean }>
  resume(subscription: string, by: Actor): Promise<{ changed: boolean }>
  /** Has a read model's workers run its `reset`, and then every applied message again. It does not wait for them. */
  rebuild(subscription: string, options: RebuildOptions): Promise<RebuildResult>
  /** The subscriptions that have a `reset`, each with its latest rebuild. It is quick, whatever the backlog. */
  readModels(): Promise<ReadModel[]>
  /**
   * Lets a subscriber go on without the deleted messages at which its resend has stopped, or which had
   * expired when it asked for them. With null, records that
   * this database's own restore is known, which clears that problem.
   */
  acceptLoss(subscription: string | null, options: LossOptions): Promise<LossResult>
  /** Stops keeping messages for a subscriber that has stopped. The relay deletes its queue, unless that has a consumer or others' messages. */
  retire(subscription: string, options: RemoveOptions): Promise<LossResult>
  /** Stops sending a type to a subscriber that no longer handles it. The relay removes the binding. */
  unbind(subscription: string, type: string, options: RemoveOptions): Promise<LossResult>
  /** Moves a subscription's name to this database, which has been refused it. The other one stops taking its messages. */
  takeOver(subscription: string, by: Actor): Promise<{ changed: boolean }>
  /** Gives this database's stream a new id. Run it on a copy of a database that is live too. */
  renewStreamId(by: Actor): Promise<{ id: string }>
  /** Newest first. */
  sagas(query?: SagaQuery): Promise<Page<SagaRow>>
  /** One saga, with its steps and its log. */
  saga(name: string, id: string): Promise<SagaDetail | undefined>
  /** Manual actions, newest first, with a row for each message that one changed. */
  history(query?: ActionsQuery): Promise<Page<RecordedAction>>
}

/** The name goes into SQL, and may come from a URL. */
const known = <T extends Table>(table: T) => checkOneOf('table', table, ['outbox', 'inbox', 'held']) as T

/** Keep one for each database: it remembers the settled part of the overview's series, and large counts. */
export function createAdmin({ name, pool }: NamedDatabase): Admin {
  const db = withoutJit(pool)
  const readSeries = createSeriesReader(db)
  const backlog = new Recount((maxRows) => countBacklog(pool, maxRows), 20_000)
  const parked = new Recount((maxRows) => groupParked(pool, maxRows), 2_000)
  return refusingUnknownOptions({
    name,
    mayAct: () => mayAct(pool),
    status: () => readStatus(pool, name),
    async overview(options) {
      const [{ value, ...counted }, series] = await Promise.all([backlog.get(options), readSeries()])
      return { ...(await readStatus(pool, name, value)), ...counted, stepMs: STEP_MS, series }
    },
    list: async (table, query) => list(pool, known(table), query),
    count: async (table, filter) => count(pool, known(table), filter),
    show: async (table, messageId) => show(db, known(table), messageId),
    reveal: async (table, messageId, by) => reveal(pool, known(table), messageId, by),
    async parked(options) {
      const { value, ...counted } = await parked.get(options)
      return value.map((group) => ({ ...group, ...counted }))
    },
    act: async (table, action, filter, options) =>
      act(pool, known(table), action, filter, options).finally(() => {
        if (!options.dryRun) for (const recount of [backlog, parked]) recount.forget()
      }),
    edit: (target, payload, options) => edit(pool, target, payload, options),
    resetFuse: (id, by) => resetFuse(pool, id, by),
    giveUpFuse: (id, options) => giveUpFuse(pool, id, options),
    pause: (subscription, by) => setPaused(pool, subscription, true, by),
    resume: (subscription, by) => setPaused(pool, subscription, false, by),
    rebuild: (subscription, options) => rebuild(pool, subscription, options),
    readModels: () => readReadModels(pool),
    acceptLoss: async (subscription, by) => acceptLoss(pool, subscription, by),
    retire: async (subscription, by) => retire(pool, subscription, by),
    unbind: async (subscription, type, by) => unbind(pool, subscription, type, by),
    takeOver: (subscription, by) => takeOver(pool, subscription, by),
    renewStreamId: async (by) => renewStreamId(pool, by),
    sagas: (query) => listSagas(db, query),
    saga: (sagaName, id) => showSaga(db, sagaName, id),
    history: (query) => listActions(db, query),
  })
}
