// Checked by `pnpm typecheck`, and never run.
import { type } from 'arktype'
import Type, { type Static, type TSchema } from 'typebox'
import * as v from 'valibot'
import { expectTypeOf } from 'vitest'
import { z } from 'zod'
import {
  type DataOf,
  defineEvent,
  type EventOptions,
  type InputOf,
  jsonSchemaOf,
  type Tandem,
} from '../src/index.ts'
import type { TestKit } from '../src/testing/index.ts'

declare const tandem: Tandem<unknown>
declare const kit: TestKit

const events = {
  zod: defineEvent('a', z.object({ n: z.string().transform(Number) }), { key: ({ n }) => n.toFixed() }),
  valibot: defineEvent('a', v.object({ n: v.pipe(v.string(), v.transform(Number)) })),
  arktype: defineEvent('a', type({ n: 'string.numeric.parse' })),
}
type Events = typeof events
expectTypeOf<{ [Name in keyof Events]: [InputOf<Events[Name]>, DataOf<Events[Name]>] }>().toEqualTypeOf<
  Record<keyof Events, [{ n: string }, { n: number }]>
>()

const Boxed = defineEvent('a', Type.Object({ n: Type.Number() }))
expectTypeOf<InputOf<typeof Boxed>>().toEqualTypeOf<{ n: number }>()
expectTypeOf<DataOf<typeof Boxed>>().toEqualTypeOf<{ n: number }>()

const Parsed = events.zod
jsonSchemaOf(Parsed)
await tandem.transaction(async (_tx, { enqueue, prepare }) => {
  await enqueue(Parsed, { n: '1' })
  await prepare(Parsed, { n: '1' })
  // @ts-expect-error A sender gives the input.
  await enqueue(Parsed, { n: 1 })
  // @ts-expect-error The same when it prepares.
  await prepare(Parsed, { n: 1 })
})
tandem.subscription('s').on(Parsed, {
  handle: ({ data }) => expectTypeOf(data).toEqualTypeOf<{ n: number }>(),
  handleBatch: (messages) => messages.map(({ data }) => expectTypeOf(data).toEqualTypeOf<{ n: number }>()),
})
tandem.checkBack(Parsed, { check: ({ data }) => (data.n > 0 ? 'commit' : 'rollback') })
await kit.deliver('s', Parsed, { n: '1' })
expectTypeOf(await kit.enqueued(Parsed)).toEqualTypeOf<{ n: number }[]>()

const Named = z.object({ fullName: z.string() })
const toFullName = (old: { name: string }) => ({ fullName: old.name })
const Renamed = defineEvent('a', Named, {
  version: 3,
  upcast: { 1: (old) => ({ name: old.n }), 2: (old) => ({ fullName: old.name }) },
  key: ({ fullName }) => fullName,
})
expectTypeOf<DataOf<typeof Renamed>>().toEqualTypeOf<{ fullName: string }>()
await kit.deliver('s', Renamed, { n: 'Ada' }, { version: 1 })
defineEvent('a', Named, { version: 1 })
defineEvent('a', Type.Object({ fullName: Type.String() }), { version: 2, upcast: { 1: toFullName } })
// @ts-expect-error There is no step at all.
defineEvent('a', Named, { version: 2 })
// @ts-expect-error The step from version 1 is missing.
defineEvent('a', Named, { version: 3, upcast: { 2: toFullName } })
// @ts-expect-error The same with TypeBox.
defineEvent('a', Type.Object({ fullName: Type.String() }), { version: 3, upcast: { 2: toFullName } })
// @ts-expect-error The last step must give the present payload.
defineEvent('a', Named, { version: 2, upcast: { 1: (old) => ({ name: old.name }) } })
// @ts-expect-error A step with no version to lead to.
defineEvent('a', Named, { upcast: { 1: toFullName } })
// @ts-expect-error Without a version, the payload is the present one.
await kit.deliver('s', Renamed, { n: 'Ada' })

// Helpers around defineEvent, as applications write them.
export const defineKeyed = <Schema extends TSchema>(schema: Schema, options: EventOptions<Static<Schema>>) =>
  defineEvent('a', schema, options)
const Plain = defineEvent('a', { type: 'object', required: ['n'], properties: { n: { type: 'number' } } })
expectTypeOf<DataOf<typeof Plain>>().toExtend<{ n: number }>()
