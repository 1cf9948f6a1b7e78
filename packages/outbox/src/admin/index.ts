// What operators read and do, for the CLI, the console and users' scripts. create-admin.ts has the operations on one
// database; trace, erase, reconcile and a saga's steering span several. It needs no running Tandem, and every change is
// recorded in the transaction that makes it (record.ts).

export { describeEvent, type EventDefinition } from '../contracts/describe-event.ts'
export type { StreamCure } from '../stream/cure.ts'
export type { ActedBy, ActOptions, Actor, ActResult, Sampled } from './act/types.ts'
export { AdminError } from './admin-error.ts'
export { type Admin, createAdmin } from './create-admin.ts'
export type { Change, EditResult, EditTarget } from './edit/types.ts'
export { erase } from './erase/erase.ts'
export type { Erased, EraseOptions, EraseResult, EraseTarget, Unfinished } from './erase/types.ts'
export type { Fuse, GiveUpResult, UnknownMessages } from './fuse/types.ts'
export { findProblems, type StatusProblem } from './read/find-problems.ts'
export { type History, type HistoryEntry, type HistoryQuery, history } from './read/history.ts'
export {
  type EventList,
  type EventSender,
  type EventSubscriber,
  type ListedEvent,
  listEvents,
} from './read/list-events.ts'
export { readBacklog } from './read/read-backlog.ts'
export type { Counted, CountOptions } from './read/recount.ts'
export type {
  Count,
  DetailOf,
  Failure,
  Filter,
  HeldRow,
  InboxRow,
  ListQuery,
  OutboxRow,
  Page,
  ParkedGroup,
  RecordedAction,
  RowOf,
} from './read/row-types.ts'
export type { Backlog, Overview, Process, Queue, Status, Step, Subscription } from './read/status-types.ts'
export type { ReadModel, Rebuild } from './rebuild/read-models.ts'
export type { RebuildResult } from './rebuild/rebuild.ts'
export type { ReconcileOptions } from './reconcile/options.ts'
export { reconcileMessages } from './reconcile/reconcile-messages.ts'
export { type Finding, Report } from './reconcile/report.ts'
export { type FollowedSaga, followSaga } from './saga/follow.ts'
export { sagaStatuses } from './saga/read-sagas.ts'
export { steerSaga } from './saga/steer.ts'
export type {
  SagaAction,
  SagaCounts,
  SagaDetail,
  SagaLogEntry,
  SagaQuery,
  SagaRow,
  SagaStepState,
  SagaTarget,
  SteerResult,
} from './saga/types.ts'
export { readStreams } from './stream/read-streams.ts'
export type {
  Loss,
  LossResult,
  RemoveOptions,
  Stream,
  StreamCursor,
  StreamSubscriber,
} from './stream/types.ts'
export { type ActionOf, actions, type NamedDatabase, type StatusOf, statuses, type Table } from './tables.ts'
export { trace } from './trace/trace.ts'
export type { Ending, Place, Trace, TraceEvent, Unseen, Wait } from './trace/types.ts'
