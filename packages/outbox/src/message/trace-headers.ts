// A trace travels twice. It is part of the CloudEvent, and so is stored with the message. It is also in the AMQP
// headers `traceparent`, `tracestate` and `baggage`, which is where other services' tracing reads and writes it.

import type { Envelope } from './envelope.ts'

/** The length that W3C Trace Context asks everybody to pass on. */
const MAX_TRACESTATE_BYTES = 512
/** All AMQP headers must fit one frame, which a broker may limit to 8 KiB. */
const MAX_BAGGAGE_BYTES = 4096

type Given = Readonly<Record<string, string | undefined>> | null | undefined

const within = (text: string | undefined, maxBytes: number) =>
  text && Buffer.byteLength(text) <= maxBytes ? text : undefined

/** What goes with a `traceparent`. A trace is not worth failing a message for, so what is too long is left out. */
export const passedOn = (headers: Given) => ({
  tracestate: within(headers?.tracestate, MAX_TRACESTATE_BYTES),
  baggage: within(headers?.baggage, MAX_BAGGAGE_BYTES),
})

/** The AMQP headers of a message's trace. amqplib leaves out those that are undefined. */
export const traceHeaders = ({ traceparent, headers }: Pick<Envelope, 'traceparent' | 'headers'>) => ({
  traceparent: traceparent ?? undefined,
  ...passedOn(headers),
})

/**
 * For receipts and markers, which flow all the time. An instrumented amqplib would start a trace for each one that it
 * delivers, unless that continues a trace which is not sampled.
 */
export const UNSAMPLED = { traceparent: `00-${'1'.repeat(32)}-${'1'.repeat(16)}-00` }

/** Gives an event that has no trace of its own the one in its delivery's headers. */
export function adoptTrace(attributes: Record<string, unknown>, headers: Record<string, unknown> = {}): void {
  // Some clients write text as bytes.
  const read = (name: string) => {
    const value = headers[name]
    return typeof value === 'string' || Buffer.isBuffer(value) ? `${value}` : undefined
  }
  const { tracestate, baggage } = passedOn({ tracestate: read('tracestate'), baggage: read('baggage') })
  attributes.baggage ??= baggage
  // A `tracestate` means something only beside its own `traceparent`.
  if (attributes.traceparent) return
  attributes.traceparent = read('traceparent')
  attributes.tracestate ??= tracestate
}
