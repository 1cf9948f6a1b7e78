import type { Static } from 'typebox'
import { TandemError } from '../errors.ts'
import { compileCheck } from '../message/check-schema.ts'
import { MAX_TYPE_BYTES, TYPE_PATTERN } from '../message/define-event.ts'
import { describeError } from '../runtime/describe-error.ts'

export const DEFAULT_EXCHANGE = 'tandem'

const name = { type: 'string', pattern: '^[A-Za-z0-9_.-]{1,120}$' } as const
const types = { type: 'array', items: { type: 'string', pattern: TYPE_PATTERN } } as const

export const TopologySchema = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  title: 'Tandem topology',
  description: 'Where the messages of one outbox go.',
  type: 'object',
  required: ['source'],
  additionalProperties: false,
  properties: {
    $schema: { type: 'string' },
    source: {
      type: 'string',
      pattern: '^[A-Za-z0-9_.:/-]{1,255}$',
      description: 'The CloudEvents source. Consumers recognise repeats by it, so it must never change.',
    },
    exchange: { ...name, default: DEFAULT_EXCHANGE, description: 'The topic exchange.' },
    subscriptions: {
      type: 'array',
      description:
        'Queues to create before their consumers first start. Each is <exchange>.<name>, bound to its types.',
      items: {
        type: 'object',
        required: ['name', 'types'],
        additionalProperties: false,
        properties: {
          name,
          types: { ...types, minItems: 1 },
          foreign: {
            type: 'boolean',
            description: 'Its consumer sends no receipts, so retention does not wait for it.',
          },
        },
      },
    },
    unsubscribedTypes: {
      ...types,
      description: 'Types that need no subscriber. Any other is kept for its first.',
    },
  },
} as const

export type TopologyInput = Static<typeof TopologySchema>
export type Topology = Required<Omit<TopologyInput, '$schema'>>

const problemWith = compileCheck(TopologySchema, 'topology')

export function defineTopology(input: TopologyInput): Topology {
  const problem = problemWith(input)
  if (problem) throw new TandemError('invalid_topology', problem)
  const { source, exchange = DEFAULT_EXCHANGE, subscriptions = [], unsubscribedTypes = [] } = input
  const repeated = subscriptions.find(
    (one, at) => subscriptions.findIndex(({ name }) => name === one.name) < at,
  )
  if (repeated)
    throw new TandemError('invalid_topology', `topology.subscriptions names ${repeated.name} twice`)
  const long = subscriptions
    .flatMap(({ types }) => types)
    .find((type) => Buffer.byteLength(type) > MAX_TYPE_BYTES)
  if (long) throw new TandemError('invalid_topology', `The type ${long} is over ${MAX_TYPE_BYTES} bytes`)
  return { source, exchange, subscriptions, unsubscribedTypes }
}

/** Reads the text of a topology file. */
export function parseTopology(text: string): Topology {
  let input: TopologyInput
  try {
    input = JSON.parse(text.trim()) // trim takes a byte order mark too
  } catch (cause) {
    throw new TandemError('invalid_topology', `The topology is not JSON: ${describeError(cause).error}`, {
      cause,
    })
  }
  return defineTopology(input)
}

export function requireName(option: string, value: string): string {
  if (typeof value === 'string' && new RegExp(name.pattern).test(value)) return value
  throw new TandemError('invalid_option', `${option} must be 1 to 120 letters, digits or any of _ . -`)
}

export const queueName = (exchange: string, subscription: string): string => `${exchange}.${subscription}`
