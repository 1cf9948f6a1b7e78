import { CONTROL_PREFIX } from '../../saga/control.ts'
import { IS_UNKNOWN } from '../fuse/read-waiting.ts'
import type { ActionOf, Table } from '../tables.ts'

const erased = `when erased_at is not null then 'it has been erased'`
const finished = `
  when status = 'done' then 'it has been applied'
  when status = 'expired' then 'it has expired, which is final'
  when status = 'compensated' then 'it has been compensated, which is final'
  ${erased}`
const unreadable = `when data is null and raw is not null then 'it is unreadable, so it can only be discarded'`
const compensating = `when status = 'pending' and compensation_reason is not null then 'its compensation is under way'`
const decided = `
  when status = 'committed' then 'it has been committed'
  when status = 'rolled_back' then 'it has been rolled back'
  when requested is not null and next_check_at is not null then 'a ' || requested || ' has already been requested'
  when starts_with(type, '${CONTROL_PREFIX}') then 'it is the timeout of a saga; to end its wait, undo the saga'`

/**
 * For each action, the branches of an SQL CASE on a row `m` that say why the action is refused. Lists,
 * dry runs and the actions themselves all ask here, so they cannot disagree.
 */
export const refusals: { [T in Table]: Record<ActionOf<T>, string> } = {
  outbox: {
    retry: `
      when status <> 'pending' then 'it has been ' || status || '; republish sends it again'
      when not waiting then 'the broker has not refused it; it waits for the relay'
      when next_attempt_at is null then 'it waits behind an earlier message with its key'`,
    republish: `${erased} when status = 'pending' then 'it is still to be published'`,
    // A relay publishes what it has read without looking at the row again.
    discard: `
      when status <> 'pending' then 'it has been ' || status
      when starts_with(type, '${CONTROL_PREFIX}') and next_attempt_at is null
        then 'it is the timeout of a saga or a request to one, which would go on waiting for it'
      when not waiting and (select lease_until > now() from tandem.relay)
        then 'the relay may be about to publish it; stop the relay first'`,
  },
  inbox: {
    replay: `${finished} ${unreadable}
      when ${IS_UNKNOWN} then 'it waits for a process that knows its type and version'
      when status = 'pending' and next_attempt_at is null then 'it waits behind an earlier message with its key'
      when status = 'pending' and failed_at is null then 'it has not failed; it waits for a worker'
      ${compensating}
      when status = 'pending' and next_attempt_at <= now() then 'its next run is due, or under way'`,
    compensate: `${finished} ${unreadable}
      ${compensating}
      when parked_reason = 'invalid' then 'it fails its schema, so no compensation could read it; edit it or discard it'
      when not exists (select from tandem.subscriptions s
                       where s.name = m.subscription and m.type = any (s.compensated_types))
        then 'its subscription has no compensation for this type'`,
    discard: `${finished} when status = 'discarded' then 'it has been discarded'`,
  },
  held: { commit: decided, rollback: decided },
}

/** An unreadable message may lack its type or key, which no payload can mend. */
export const editRefusal = `${finished} ${unreadable}
  when status <> 'parked' then 'it is ' || status || ', and not parked'`
