import { createHash } from 'node:crypto'
import { type EventType, jsonSchemaOf } from '../message/define-event.ts'
import { isStandardSchema } from '../message/standard-schema.ts'
import { versionOf } from '../message/versions.ts'
import { describeError } from '../runtime/describe-error.ts'

/** One side's idea of an event, as JSON. */
export interface EventDefinition {
  /** Null where nothing was recorded. */
  version: number | null
  description?: string | undefined
  sensitive?: readonly string[] | undefined
  /** The JSON Schema of what travels. `x-checked-by-code` marks where the real schema asks for more than this can say. */
  schema: object | boolean | null
  whyNoSchema?: string | undefined
}

/** The mark is a digest of the code, so that two sides with different refinements do not look alike. */
function checkedBy(code: unknown[]) {
  const text = code.join().replace(/\s/g, '')
  return { 'x-checked-by-code': createHash('sha256').update(text).digest('hex').slice(0, 8) }
}

interface ZodPart {
  _zod: {
    def: { type?: string; check?: string; checks?: ZodPart[]; out?: ZodPart; fn?: unknown; value?: unknown }
  }
}

/** Left to itself, Zod refuses a whole schema for one date, and passes over a refinement or a pipe in silence. */
const ZOD_OPTIONS = {
  unrepresentable: 'any',
  override({ zodSchema, jsonSchema }: { zodSchema: ZodPart; jsonSchema: object }) {
    const { type = '', checks = [], out, fn } = zodSchema._zod.def
    if (type === 'date') Object.assign(jsonSchema, { type: 'string', format: 'date-time' })
    const unstated = checks
      .map(({ _zod }) => _zod.def)
      .filter(({ check }) => type === 'date' || check === 'custom')
    const code: unknown[] = unstated.map((check) => check.fn ?? JSON.stringify(check.value))
    if (out && out._zod.def.type !== 'transform') code.push(out._zod.def.type)
    const saysNothing = Object.keys(jsonSchema).every((keyword) => keyword === 'description')
    if (saysNothing && !['any', 'unknown', 'optional'].includes(type)) code.push(fn ?? type)
    if (code.length > 0) Object.assign(jsonSchema, checkedBy(code))
  },
}

/** For `JSON.stringify`. TypeBox keeps a refinement where JSON does not see it. */
function markRefinement(_name: string, node: { '~refine'?: { check: unknown }[] } | null) {
  const code = node?.['~refine']?.map(({ check }) => check)
  return code ? { ...node, '~refine': undefined, ...checkedBy(code) } : node
}

/** What a process records of an event. It never throws: a schema that gives no JSON Schema is recorded as such. */
export function describeEvent(event: EventType): EventDefinition & { type: string; version: number } {
  const { type, description, sensitive } = event
  const head = { type, version: versionOf(event), description, sensitive }
  const standard = isStandardSchema(event.schema) ? event.schema['~standard'] : undefined
  if (standard?.vendor === 'valibot' && !standard.jsonSchema) {
    return {
      ...head,
      schema: null,
      whyNoSchema: 'Valibot needs toStandardJsonSchema, from @valibot/to-json-schema',
    }
  }
  try {
    const schema =
      standard?.vendor === 'zod' && standard.jsonSchema
        ? standard.jsonSchema.input({ target: 'draft-07', libraryOptions: ZOD_OPTIONS })
        : jsonSchemaOf(event)
    return { ...head, schema: JSON.parse(JSON.stringify(schema, markRefinement)) }
  } catch (error) {
    return { ...head, schema: null, whyNoSchema: describeError(error).error }
  }
}
