import { Ajv, type ErrorObject } from 'ajv'
import formats from 'ajv-formats'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import { awaitRoom } from './overload.ts'
import { invalid, Problem } from './problem.ts'

type Path = (string | number)[]

/** `items[0].sku`; bounded, because the client chose the names. */
function fieldName(path: Path): string {
  const steps = path.map((step) => (/^\d+$/.test(String(step)) ? `[${step}]` : `.${step}`))
  return steps.join('').replace(/^\./, '').slice(0, 200).toWellFormed() || 'body'
}

const MAX_DEPTH = 32

/** PostgreSQL stores neither NUL nor lone surrogates, so they are refused before any route sees them. */
function refuseUnstorableText(value: unknown, path: Path = []): void {
  if (typeof value === 'string') {
    if (value.includes('\0')) throw invalid(fieldName(path), 'must not contain NUL')
    if (!value.isWellFormed()) throw invalid(fieldName(path), 'must not contain a lone surrogate')
  } else if (typeof value === 'object' && value !== null) {
    if (path.length > MAX_DEPTH) throw invalid(fieldName(path), 'is nested too deeply')
    for (const name of Object.keys(value)) {
      path.push(name)
      refuseUnstorableText((value as Record<string, unknown>)[name], path)
      path.pop()
    }
  }
}

/** The router passes on an escape that it cannot decode, which would then be looked up as text. */
function refuseBadEscapes(url: string): void {
  if (!url.includes('%')) return
  for (const pair of url.split('?').slice(1).join('?').split('&')) {
    try {
      decodeURIComponent(pair)
    } catch {
      throw invalid(fieldName(pair.split('=', 1)), 'must be percent-encoded UTF-8')
    }
  }
}

const utf8 = new TextDecoder('utf-8', { fatal: true })

function parseJson(bytes: Buffer): unknown {
  if (bytes.length === 0) return undefined
  try {
    return JSON.parse(utf8.decode(bytes))
  } catch (error) {
    throw new Problem(
      400,
      'invalid_json',
      `body must be JSON in UTF-8: ${(error as Error).message}`.toWellFormed(),
      'body',
    )
  }
}

function explain(
  { keyword, instancePath, params, message, parentSchema }: ErrorObject,
  part?: string,
): Problem {
  const path = instancePath.split('/').slice(1)
  if (keyword === 'required') return invalid(fieldName([...path, params.missingProperty]), 'is required')
  if (keyword === 'additionalProperties') {
    return invalid(fieldName([...path, params.additionalProperty]), 'is not a known field')
  }
  const name = fieldName(path)
  const field = part === 'headers' ? name.replace(/\b[a-z]/g, (initial) => initial.toUpperCase()) : name
  if (/^min(Length|Items)$/.test(keyword) && params.limit === 1) return invalid(field, 'must not be empty')
  if (keyword === 'enum') return invalid(field, `must be one of ${params.allowedValues.join(', ')}`)
  if (keyword === 'pattern' && parentSchema?.description)
    return invalid(field, `must be: ${parentSchema.description}`)
  return invalid(field, message ?? 'is invalid')
}

/** A query has only text. Plain digits and true or false are read as such; "1e2" and "0x10" stay text, and fail. */
function readQueryScalars(schema: object, query: Record<string, unknown>): void {
  const { properties = {} } = schema as { properties?: Record<string, { type?: string }> }
  for (const [name, { type }] of Object.entries(properties)) {
    const text = query[name]
    if (typeof text !== 'string') continue
    if (type === 'integer' && /^-?\d+$/.test(text)) query[name] = Number(text)
    if (type === 'boolean' && /^(true|false)$/.test(text)) query[name] = text === 'true'
  }
}

/** A route that declares no body takes none, or an empty object. */
function refuseUndeclaredBody({ body, routeOptions, is404 }: FastifyRequest): void {
  if (body === undefined || body === null || is404 || routeOptions.schema?.body) return
  if (typeof body !== 'object' || Array.isArray(body)) throw invalid('body', 'must be empty')
  const [field] = Object.keys(body)
  if (field !== undefined) throw invalid(fieldName([field]), 'is not a known field')
}

/** Replaces Fastify's lenient defaults: nothing is coerced, and nothing is silently dropped. */
export function validateStrictly(app: FastifyInstance): void {
  app.removeAllContentTypeParsers()
  app.addContentTypeParser(
    'application/json',
    { parseAs: 'buffer' },
    async (request: FastifyRequest, bytes: Buffer) => {
      await awaitRoom(request, bytes.length)
      return parseJson(bytes)
    },
  )
  // Many clients label even an empty POST as a form.
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (request: FastifyRequest, bytes: Buffer) => {
    if (bytes.length > 0 && !request.is404) throw Object.assign(new Error('not JSON'), { statusCode: 415 })
  })

  app.addHook('preValidation', (request, _reply, done) => {
    refuseBadEscapes(request.url)
    for (const part of [request.params, request.query, request.body]) refuseUnstorableText(part)
    refuseUndeclaredBody(request)
    done()
  })

  const ajv = new Ajv({ useDefaults: true, verbose: true, allowUnionTypes: true, addUsedSchema: false })
  formats.default(ajv)
  ajv.addKeyword('x-examples') // Named examples, for an OpenAPI document.
  app.setValidatorCompiler(({ schema, httpPart }) => {
    const validate = ajv.compile(schema)
    return (value) => {
      if (httpPart === 'querystring') readQueryScalars(schema, value)
      const [failure] = validate(value) ? [] : (validate.errors ?? [])
      return failure ? { error: explain(failure, httpPart) } : true
    }
  })
}
