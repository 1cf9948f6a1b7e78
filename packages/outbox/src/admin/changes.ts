import type { ActionOf, Table } from './types.ts'

export interface Change {
  /** Run in order, on the locked rows whose positions are in $1. */
  statements: string[]
  /**
   * Set where changing a row lets the next one with its key go on. A bulk action then starts from the
   * newest, so that no message runs which a later batch was to stop.
   */
  newestFirst?: true
}

// Clearing the claim fences out a handler that is running: its transaction can no longer commit.
const restart = (compensationReason: string) => `
  status = 'pending', next_attempt_at = now(), claim_id = null, claimed_until = null, finished_at = null,
  attempts = 0, outages = 0, outage_ms = 0, deaths = 0, quarantine = null, parked_reason = null,
  compensation_reason = ${compensationReason}`

const decide = (decision: ActionOf<'held'>): Change => ({
  statements: [
    // By key, as every writer locks keys. A prepared message has hooks that only its service can run.
    `select tandem.decide_held(message_id, '${decision}', 'operator')
     from (select message_id from tandem.held where position = any ($1) and status = 'scheduled'
           order by key, deliver_at, position) scheduled`,
    `update tandem.held set requested = '${decision}', next_check_at = now()
     where position = any ($1) and status in ('prepared', 'parked')`,
  ],
})

export const changes: { [T in Table]: Record<ActionOf<T>, Change> } = {
  outbox: {
    retry: { statements: ['update tandem.outbox set next_attempt_at = now() where position = any ($1)'] },
    republish: {
      statements: [
        `update tandem.outbox set status = 'pending', published_at = null where position = any ($1)`,
      ],
    },
    discard: {
      statements: [
        `update tandem.outbox set status = 'discarded', waiting = false, next_attempt_at = null
         where position = any ($1)`,
      ],
      newestFirst: true,
    },
  },
  inbox: {
    replay: {
      statements: [
        `update tandem.inbox set next_attempt_at = least(next_attempt_at, now())
         where position = any ($1) and status = 'pending'`,
        `update tandem.inbox set ${restart('null')} where position = any ($1) and status <> 'pending'`,
      ],
    },
    compensate: {
      statements: [`update tandem.inbox set ${restart(`'operator'`)} where position = any ($1)`],
      newestFirst: true,
    },
    discard: {
      statements: [
        `update tandem.inbox
         set status = 'discarded', finished_at = now(), next_attempt_at = null, claim_id = null,
             claimed_until = null, quarantine = null
         where position = any ($1)`,
        'select tandem.wake_inbox(tandem.sleeping_successors($1))',
      ],
      newestFirst: true,
    },
  },
  held: { commit: decide('commit'), rollback: decide('rollback') },
}
