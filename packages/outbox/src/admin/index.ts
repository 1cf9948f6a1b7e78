export { AdminError } from './admin-error.ts'
export { createAdmin } from './create-admin.ts'
export { findProblems, type StatusProblem } from './find-problems.ts'
export { readBacklog } from './read-backlog.ts'
export { type ReconcileOptions, reconcileMessages } from './reconcile/reconcile-messages.ts'
export { type Finding, Report } from './reconcile/report.ts'
export { trace } from './trace/trace.ts'
export {
  type ActionOf,
  type ActOptions,
  type Actor,
  type ActResult,
  type Admin,
  actions,
  type Backlog,
  type DetailOf,
  type Failure,
  type Filter,
  type HeldRow,
  type InboxRow,
  type ListQuery,
  type NamedDatabase,
  type OutboxRow,
  type Overview,
  type Page,
  type ParkedGroup,
  type Place,
  type Process,
  type Queue,
  type RecordedAction,
  type RowOf,
  type Status,
  type StatusOf,
  type Step,
  type Subscription,
  statuses,
  type Table,
  type Trace,
  type TraceEvent,
  type Wait,
} from './types.ts'
