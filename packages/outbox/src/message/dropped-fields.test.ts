import { type } from 'arktype'
import * as v from 'valibot'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { createFixture } from '../../test/fixture.ts'
import { defineEvent } from '../index.ts'

const hash = 'scrypt:abc'
const id = z.string()
const user = z.object({ id })
const row = { id: 'a', hash }
const clean = { id: 'a' }

class Money {
  #parts
  constructor(parts) {
    this.#parts = parts
  }
  toString() {
    return JSON.stringify(this.#parts)
  }
}

/** The schema, what is enqueued, and what must be stored if that is less. */
const cases = {
  zod: [user, row, clean],
  valibot: [v.object({ id: v.string() }), row, clean],
  'arktype, told to delete': [type({ '+': 'delete', id: 'string' }), row, clean],
  nested: [
    z.object({ all: z.array(user), byId: z.record(id, user), none: z.object({}) }),
    { all: [row, row], byId: { a: row }, none: row, hash },
    { all: [clean, clean], byId: { a: clean }, none: {} },
  ],
  'beside a random default': [user.extend({ n: z.number().default(Math.random) }), row, clean],
  'beside a renamed optional field': [
    z.object({ id, nick: id.optional() }).transform(({ id, nick }) => ({ id, name: nick })),
    { ...row, nick: 'n' },
    { ...clean, nick: 'n' },
  ],
  'under a transform to text': [
    z.object({ user: user.transform(({ id }) => id) }),
    { user: row },
    { user: clean },
  ],
  'in a list that is filtered': [
    z.array(user).transform((users) => users.slice(1)),
    [row, row],
    [clean, clean],
  ],
  'known to another branch of a union': [z.union([z.object({ hash: id, admin: id }), user]), row, clean],
  'beside an object that is passed on': [
    z.object({ id, rest: z.any().refine((rest) => rest.id) }),
    { ...row, rest: row },
    { ...clean, rest: row },
  ],
  'a loose object': [z.looseObject({ id }), row],
  'an object that is passed on in a Map': [
    z.custom((given) => given.id).transform((given) => new Map([['row', given]])),
    row,
  ],
  'a field that ends up private': [
    z.object({ price: z.number(), unit: id.optional() }).transform((parts) => ({ price: new Money(parts) })),
    { price: 1, unit: 'EUR' },
  ],
  'JSON Schema': [{ type: 'object', properties: { id: { type: 'string' } } }, row],
}

test('a field that the schema drops is not stored, and every field that it uses is', async () => {
  const f = await createFixture()
  await f.tandem().transaction(async (_tx, { enqueue }) => {
    for (const [name, [schema, given]] of Object.entries(cases))
      await enqueue(defineEvent(name, schema), given)
  })

  const stored = await f.rows('select type, data, size_bytes from tandem.outbox order by position')
  expect(stored).toEqual(
    Object.entries(cases).map(([type, [, given, data = given]]) => ({
      type,
      data,
      size_bytes: JSON.stringify(data).length,
    })),
  )
  expect(row).toEqual({ id: 'a', hash })
})
