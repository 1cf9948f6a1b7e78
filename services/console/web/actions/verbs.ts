import type { ActionOf, Table } from '@tandem/outbox/admin'

export type StreamVerb = 'accept-loss' | 'retire' | 'unbind' | 'renew-id' | 'take-over'
export type SagaVerb = 'retry-saga' | 'undo-saga' | 'skip-undo'
export type Verb =
  | ActionOf<Table>
  | 'pause'
  | 'resume'
  | 'rebuild'
  | StreamVerb
  | 'accept-restore'
  | 'edit'
  | 'reveal'
  | 'erase'
  | 'reset'
  | 'give-up'
  | SagaVerb

/** How each action is named, and what the operator is told before it runs. */
export const verbs: Record<
  Verb,
  { label: string; done: string; effect: string; final?: true; grave?: true }
> = {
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
    effect:
      'The handler runs again. Mend the cause first, or it fails the same way. A message that waits for a retry spends no attempt on this.',
  },
  edit: {
    label: 'Edit and replay',
    done: 'Edited, and replaying',
    effect:
      'The handler runs with this payload, in the message’s place in the order. The original is kept. A payload that fails the schema is parked again.',
  },
  reveal: {
    label: 'Reveal',
    done: 'Revealed',
    effect: 'This page shows the hidden fields until you leave it. The history records that you looked.',
  },
  erase: {
    label: 'Erase',
    done: 'Erased',
    effect:
      'The key’s messages and sagas lose their payloads, headers and errors. Their ids, their outcomes and the key stay. None of them can run or be sent again.',
    final: true,
  },
  reset: {
    label: 'Reset',
    done: 'Reset',
    effect:
      'The waiting messages run now, with their attempts given back. If the cause remains, the fuse blows again.',
  },
  'give-up': {
    label: 'Give up',
    done: 'Gave up',
    effect:
      'The waiting messages go to their last resort. A compensated message can never be replayed. Later messages that fail blow the fuse again.',
    final: true,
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
      'A discarded message is neither applied nor compensated, and nobody is told. Later messages with its key go on, which is final: if it is brought back, it is applied after them.',
    grave: true,
  },
  commit: {
    label: 'Commit',
    done: 'Asked to commit',
    effect:
      'A committed message is released into the outbox and published. Once the service has done that, no decision can change it.',
    final: true,
  },
  rollback: {
    label: 'Roll back',
    done: 'Asked to roll back',
    effect:
      'A message that is rolled back is never published. Once the service has done that, no decision can change it.',
    final: true,
  },
  'retry-saga': {
    label: 'Retry',
    done: 'Retrying',
    effect:
      'Whichever of its messages are parked are replayed, in every database of this console. No step is sent a second time.',
  },
  'undo-saga': {
    label: 'Undo',
    done: 'Undoing',
    effect:
      'The present step is undone, since it may have happened, and then those before it. If the saga completes first, it stays completed.',
    final: true,
  },
  'skip-undo': {
    label: 'Skip this undo',
    done: 'Skipping',
    effect:
      'The saga goes on to undo its earlier steps, and takes this one for undone. An undo that was sent may still be applied, so discard that before you undo the step by hand.',
    final: true,
  },
  pause: {
    label: 'Pause',
    done: 'Paused',
    effect: 'No more handlers start. Messages still arrive, and wait in the inbox.',
  },
  resume: { label: 'Resume', done: 'Resumed', effect: 'Workers take up the waiting messages, in order.' },
  rebuild: {
    label: 'Rebuild',
    done: 'Rebuilding',
    effect:
      'The service empties the read model, and runs every applied message again. It is incomplete until that has finished. What its handlers enqueue meanwhile is not sent.',
    final: true,
  },
  'accept-loss': {
    label: 'Accept loss',
    done: 'Accepted the loss',
    effect: 'The subscriber goes on without the deleted messages, and never gets them.',
    final: true,
  },
  'accept-restore': {
    label: 'Accept restore',
    done: 'Accepted the restore',
    effect:
      'The warning goes, and reconciliation no longer lists what the restore took. Mend the differences first.',
    final: true,
  },
  retire: {
    label: 'Retire',
    done: 'Retired',
    effect:
      'This outbox stops keeping messages for it, and the relay deletes its queue, unless that has a consumer or other senders’ messages, or the broker forbids it. Retire it at its other senders too. If it starts again, it comes back.',
    grave: true,
  },
  unbind: {
    label: 'Unbind',
    done: 'Unbound',
    effect:
      'The relay stops sending this type to the subscriber, and removes the binding. Remove the handler first.',
    grave: true,
  },
  'take-over': {
    label: 'Take over',
    done: 'Took over',
    effect:
      'This database gets the subscription’s messages from now on, and the one that has the name gets no more.',
    final: true,
  },
  'renew-id': {
    label: 'Renew id',
    done: 'Renewed the id',
    effect:
      'Do this on the copy, and not on the original. Subscribers then take the two for different senders.',
    final: true,
  },
}
