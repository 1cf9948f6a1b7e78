import { readFileSync } from 'node:fs'
import { Parser } from '@asyncapi/parser'
import { parseTopology, TopologySchema } from '@tandem/outbox'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect, test } from 'vitest'
import { ordersTopology, pointsTopology } from './topologies.ts'

// After a change to the topology's form, `pnpm vitest run packages/shop -u` rewrites its file.
const asFile = (document) => `${JSON.stringify(document, null, 2)}\n`

// test/e2e/contracts.test.ts keeps this document equal to what `tandem events --asyncapi` prints.
test('the official parser accepts the AsyncAPI document, and finds every event in it', async () => {
  const text = readFileSync(new URL('../../../../docs/schemas/asyncapi.json', import.meta.url), 'utf8')
  const { document, diagnostics } = await new Parser().parse(text)
  expect(diagnostics.filter(({ severity }) => severity === 0)).toEqual([])
  const names = document
    .components()
    .messages()
    .all()
    .map((message) => message.name())
  expect(names).toEqual([
    'order.cancelled',
    'order.placed',
    'order.refunded',
    'points.applied',
    'points.failed',
  ])
})

test('the published schema of the topology file is current, and judges topologies', async () => {
  await expect(asFile(TopologySchema)).toMatchFileSnapshot('../../../../docs/schemas/topology.schema.json')
  const accepts = new Ajv2020().compile(JSON.parse(asFile(TopologySchema)))
  expect([ordersTopology, pointsTopology].map((topology) => accepts(topology))).toEqual([true, true])
  expect(accepts({ ...ordersTopology, subscriptions: [{ name: 'points' }] })).toBe(false)
})

test("the manual's topology with a payment system is the shipped one, plus that subscription", () => {
  const manual = readFileSync(new URL('../../README.md', import.meta.url), 'utf8')
  const example = /### Adding a payment system.*?```json(.*?)```/s.exec(manual)[1]
  expect(parseTopology(example)).toEqual({
    ...ordersTopology,
    subscriptions: [{ name: 'payments', types: ['order.cancelled'], foreign: true }],
    unsubscribedTypes: [],
  })
})
