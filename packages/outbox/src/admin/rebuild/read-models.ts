import { iso, type Queryable, select } from '../select.ts'

export interface Rebuild {
  /** `preparing` until the reset has committed. The subscription runs nothing then, and `messages` still grows. */
  state: 'preparing' | 'running' | 'finished'
  messages: number
  /** About a second behind. */
  done: number
  requestedAt: string
  finishedAt: string | null
  /** Why the reset last failed. It is tried again until it works. */
  error: string | null
}

export interface ReadModel {
  subscription: string
  /** The latest, if it has had one. */
  rebuild: Rebuild | null
}

/** With them comes a subscription that lost its `reset` in the middle of a rebuild. */
export const readReadModels = (db: Queryable): Promise<ReadModel[]> =>
  select(
    db,
    `select name as subscription, case when requested_at is not null then json_build_object(
       'state', case when reset_at is null then 'preparing' when finished_at is null then 'running' else 'finished' end,
       'messages', messages, 'done', done, 'requestedAt', ${iso('requested_at')}, 'finishedAt', ${iso('finished_at')},
       'error', case when reset_at is null and not has_reset then 'Its latest release has no reset' else reset_error end)
       end as rebuild
     from tandem.subscriptions left join tandem.rebuilds on subscription = name
     where has_reset or requested_at is not null and finished_at is null order by name`,
  )
