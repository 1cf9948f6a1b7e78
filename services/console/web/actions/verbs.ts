import type { ActionOf, Table } from '@tandem/outbox/admin'

export type Verb = ActionOf<Table> | 'pause' | 'resume'

/** How each action is named, and what the operator is told before it runs. */
export const verbs: Record<Verb, { label: string; done: string; effect: string; final?: true }> = {
  retry: {
    label: 'Retry',
    done: 'Retrying',
    effect: 'The relay offers each message to the broker now, without waiting out its backoff.',
  },
  republish: {
    label: 'Republish',
    done: 'Republishing',
    effect: 'The relay publishes each message again. An inbox that already has it drops the copy.',
  },
  replay: {
    label: 'Replay',
    done: 'Replaying',
    effect: 'The handler runs again. Mend the cause first, or it fails the same way.',
  },
  compensate: {
    label: 'Compensate',
    done: 'Compensating',
    effect:
      'The service runs its compensation in place of the handler. A compensated message can never be replayed.',
    final: true,
  },
  discard: {
    label: 'Discard',
    done: 'Discarded',
    effect:
      'A discarded message is neither applied nor compensated, and nobody is told. Later messages with its key go on.',
    final: true,
  },
  commit: {
    label: 'Commit',
    done: 'Committing',
    effect: 'A committed message is released into the outbox and published. The first decision is final.',
    final: true,
  },
  rollback: {
    label: 'Roll back',
    done: 'Rolling back',
    effect: 'A message that is rolled back is never published. The first decision is final.',
    final: true,
  },
  pause: {
    label: 'Pause',
    done: 'Paused',
    effect: 'No more handlers start. Messages still arrive, and wait in the inbox.',
  },
  resume: { label: 'Resume', done: 'Resumed', effect: 'Workers take up the waiting messages, in order.' },
}
