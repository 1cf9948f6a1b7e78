export type InboxOutcome =
  'done' | 'compensated' | 'retry' | 'unavailable' | 'rejected' | 'exhausted' | 'parked'

/** Callbacks for metrics, called once per message. `latencyMs` counts from the enqueue. They must not throw. */
export interface Observer {
  settled?(event: { subscription: string; type: string; outcome: InboxOutcome; latencyMs: number }): void
  published?(event: { type: string; outcome: 'confirmed' | 'refused'; latencyMs: number }): void
}
