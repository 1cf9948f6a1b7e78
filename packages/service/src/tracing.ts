import { context, propagation, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import { readSettings, setting } from './settings.ts'

export interface Tracing {
  /** Sends the spans that are still buffered. */
  shutdown(): Promise<void>
}

const endpoint = setting.optional(setting.url('http', 'https'))
const protocol = setting.optional(setting.matching(/^http\/(protobuf|json)$/, 'http/protobuf or http/json'))

/** Exports spans over OTLP when the standard OTEL_ variables ask for it. Otherwise the SDK is not even loaded. */
export async function startTracing(name: string, env: NodeJS.ProcessEnv): Promise<Tracing | undefined> {
  if (env.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || env.OTEL_TRACES_EXPORTER === 'none') return undefined
  const endpoints = readSettings(
    { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: endpoint },
    env,
  )
  if (!Object.values(endpoints).some(Boolean) && env.OTEL_TRACES_EXPORTER !== 'otlp') return undefined

  const chosen = env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL
    ? 'OTEL_EXPORTER_OTLP_TRACES_PROTOCOL'
    : 'OTEL_EXPORTER_OTLP_PROTOCOL'
  const { OTLPTraceExporter } =
    readSettings({ [chosen]: protocol }, env)[chosen] === 'http/json'
      ? await import('@opentelemetry/exporter-trace-otlp-http')
      : await import('@opentelemetry/exporter-trace-otlp-proto')
  const { BatchSpanProcessor, NodeTracerProvider } = await import('@opentelemetry/sdk-trace-node')
  const { defaultResource, detectResources, envDetector, resourceFromAttributes } = await import(
    '@opentelemetry/resources'
  )
  const provider = new NodeTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': name }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  })
  provider.register()
  return provider
}

const traceparents = new WeakMap<FastifyRequest, string | undefined>()

/** Gives each API request a server span, under the caller's if it sent one. */
export function traceRequests(app: FastifyInstance): void {
  const tracer = trace.getTracer('@tandem/service')
  app.addHook('preHandler', (request, reply, done) => {
    const { url: route, config } = request.routeOptions
    if (config.access || !route) return done()
    const parent = propagation.extract(ROOT_CONTEXT, request.headers)
    const attributes = { 'http.request.method': request.method, 'http.route': route }
    const span = tracer.startSpan(`${request.method} ${route}`, { kind: SpanKind.SERVER, attributes }, parent)
    reply.raw.once('close', () => {
      span.setAttribute('http.response.status_code', reply.statusCode)
      if (reply.statusCode >= 500) span.setStatus({ code: SpanStatusCode.ERROR })
      span.end()
    })
    const active = trace.setSpan(parent, span)
    const carrier: { traceparent?: string } = {}
    propagation.inject(active, carrier)
    traceparents.set(request, carrier.traceparent)
    context.with(active, done)
  })
}

const TRACEPARENT = /^00-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}$/

/**
 * The trace that a request's messages continue: its span's, or with tracing off its caller's.
 * It is passed by hand because requests that share a transaction cannot share an active context.
 */
export function traceparentOf(request: FastifyRequest): string | undefined {
  const header = request.headers.traceparent
  return (
    traceparents.get(request) ?? (typeof header === 'string' && TRACEPARENT.test(header) ? header : undefined)
  )
}
