import {
  context,
  createContextKey,
  createTraceState,
  isSpanContextValid,
  propagation,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api'

const TRACEPARENT = /^00-([0-9a-f]{32})-([0-9a-f]{16})-([0-9a-f]{2})$/

/** OpenTelemetry's SDK makes no span while the context has this key. Its API offers no function to set it. */
const SUPPRESS_TRACING = createContextKey('OpenTelemetry SDK Context Key SUPPRESS_TRACING')

interface SpanSubject {
  message_id: string
  type: string
  correlation_id: string | null
  traceparent: string | null
  headers: { tracestate?: string } | null
}

/**
 * A span that continues the message's trace: for its processing if `via` names a queue, and else for its publishing.
 * With no OpenTelemetry SDK, it only carries the context on.
 */
export function startSpan(message: SpanSubject, via: { exchange: string; queue?: string }): Span | undefined {
  const [, traceId, spanId, flags] = message.traceparent?.match(TRACEPARENT) ?? []
  if (!traceId || !spanId || !flags) return undefined
  const traceFlags = Number.parseInt(flags, 16)
  const traceState = createTraceState(message.headers?.tracestate)
  const { exchange, queue } = via
  const operation = queue ? 'process' : 'publish'
  // Asked for each time: a tracer taken before the SDK starts never finds it if the SDK has its own copy of the API.
  return trace.getTracer('@tandem/outbox').startSpan(
    `${operation} ${message.type}`,
    {
      kind: queue ? SpanKind.CONSUMER : SpanKind.PRODUCER,
      attributes: {
        'messaging.system': 'rabbitmq',
        'messaging.operation.name': operation,
        'messaging.operation.type': queue ? 'process' : 'send',
        'messaging.destination.name': `${exchange}:${message.type}${queue ? `:${queue}` : ''}`,
        'messaging.rabbitmq.destination.routing_key': message.type,
        'messaging.message.id': message.message_id,
        'messaging.message.conversation_id': message.correlation_id ?? undefined,
      },
    },
    trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags, traceState, isRemote: true }),
  )
}

/** `type` is one of few words, by which failures can be counted. */
export function endSpan(span: Span | undefined, error?: string, type = '_OTHER'): void {
  if (error !== undefined)
    span?.setStatus({ code: SpanStatusCode.ERROR, message: error }).setAttribute('error.type', type)
  span?.end()
}

/** For Tandem's own polling, each statement of which would otherwise be a trace in an instrumented process. */
export function untraced<T>(work: () => T): T {
  return context.with(ROOT_CONTEXT.setValue(SUPPRESS_TRACING, true), work)
}

/** Runs the application's code, which is traced even when it is called from an untraced loop. */
export function withSpan<T>(span: Span | undefined, work: () => T, baggage?: string): T {
  let active = context.active()
  if (active.getValue(SUPPRESS_TRACING)) active = active.deleteValue(SUPPRESS_TRACING)
  if (baggage) active = propagation.extract(active, { baggage })
  return context.with(span ? trace.setSpan(active, span) : active, work)
}

export function traceparentOf(span: Span | undefined): string | null {
  const ids = span?.spanContext()
  if (!ids || !isSpanContextValid(ids)) return null
  return `00-${ids.traceId}-${ids.spanId}-${ids.traceFlags.toString(16).padStart(2, '0')}`
}

export function activeTrace(): { traceparent: string | null; tracestate: string | undefined } {
  const span = trace.getActiveSpan()
  return { traceparent: traceparentOf(span), tracestate: span?.spanContext().traceState?.serialize() }
}

/** As the value of a W3C `baggage` header, if the application's propagator writes one. */
export function activeBaggage(): string | undefined {
  if (!propagation.getActiveBaggage()) return undefined
  const carrier: { baggage?: string } = {}
  propagation.inject(context.active(), carrier)
  return carrier.baggage
}
