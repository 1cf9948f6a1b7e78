import { queueName } from '@tandem/outbox'
import type { EventDefinition, ListedEvent } from '@tandem/outbox/admin'

/** An AsyncAPI 3 document: each type is a channel that its senders send to, and each subscription a queue. */
export function toAsyncApi(events: ListedEvent[]) {
  const channels = new Map<string, object>()
  const operations = new Map<string, object>()
  const messages = new Map<string, object>()
  const queues = new Map<string, { subscription: string; types: Set<string> }>()
  const idOf = createIds()
  const refer = (types: Iterable<string>) =>
    Object.fromEntries(
      [...types].map((type) => [idOf(type), { $ref: `#/components/messages/${idOf(type)}` }]),
    )

  for (const { type, senders, subscribers } of events) {
    const id = idOf(type)
    const exchange = [...senders, ...subscribers].find((one) => one.exchange)?.exchange ?? 'tandem'
    // What is sent says more than what somebody reads of it.
    const defined = newestOf(senders) ?? newestOf(subscribers) ?? senders[0] ?? subscribers[0]
    const data = moved(defined?.schema ?? {}, `#/components/messages/${id}/payload/properties/data`)
    messages.set(id, {
      name: type,
      summary: defined?.description,
      correlationId: { location: '$message.payload#/correlationid' },
      payload: envelope(type, [...new Set(senders.map(({ source }) => source))], data),
      'x-version': defined?.version ?? undefined,
    })
    channels.set(id, {
      address: type,
      messages: refer([type]),
      bindings: { amqp: { is: 'routingKey', exchange: { name: exchange, type: 'topic', durable: true } } },
    })
    for (const { source } of senders) {
      operations.set(idOf(`${source}.send.${type}`), {
        action: 'send',
        channel: { $ref: `#/channels/${id}` },
        bindings: { amqp: { deliveryMode: 2 } },
      })
    }
    for (const { subscription, exchange: its } of subscribers) {
      const name = queueName(its ?? exchange, subscription)
      queues.set(name, { subscription, types: (queues.get(name)?.types ?? new Set<string>()).add(type) })
    }
  }

  for (const [name, { subscription, types }] of queues) {
    const id = idOf(name, 'queue')
    channels.set(id, {
      address: name,
      description: `The queue of the ${subscription} subscription`,
      messages: refer(types),
      bindings: { amqp: { is: 'queue', queue: { name, durable: true } } },
    })
    operations.set(idOf(`${subscription}.receive`, name), {
      action: 'receive',
      channel: { $ref: `#/channels/${id}` },
      bindings: { amqp: { ack: true } },
    })
  }

  return {
    asyncapi: '3.0.0',
    info: {
      title: 'Events',
      version: '1.0.0',
      description: 'What the services tell each other. Delivery may repeat, and fields may be added.',
    },
    defaultContentType: 'application/cloudevents+json',
    channels: Object.fromEntries(channels),
    operations: Object.fromEntries(operations),
    components: { messages: Object.fromEntries(messages) },
  }
}

const newestOf = (sides: EventDefinition[]) =>
  sides.filter(({ schema }) => schema !== null).sort((a, b) => Number(b.version) - Number(a.version))[0]

/** A type may be any text, and an id only letters, digits, `.`, `-` and `_`. Two names never get one id. */
function createIds() {
  const ids = new Map<string, string>()
  const taken = new Set<string>()
  return (name: string, kind = ''): string => {
    const known = ids.get(`${kind} ${name}`)
    if (known) return known
    const plain = name.replace(/[^\w.-]/g, '_')
    const id = taken.has(plain) ? `${plain}-${taken.size}` : plain
    ids.set(`${kind} ${name}`, id)
    taken.add(id)
    return id
  }
}

/** A schema's references start from its own root, which is now at `place` in the document. */
function moved(schema: object | boolean, place: string): unknown {
  return JSON.parse(JSON.stringify(schema), (name, value) => {
    if (typeof value !== 'string') return value
    if (name === '$schema' || name === '$id') return undefined
    if (name !== '$ref') return value
    if (value.startsWith('#')) return place + value.slice(1)
    return Object(schema).$defs?.[value] ? `${place}/$defs/${value}` : value
  })
}

const text = (description: string) => ({ type: 'string', description })

/** CloudEvents 1.0 in structured mode. */
const envelope = (type: string, sources: string[], data: unknown) => ({
  type: 'object',
  required: ['specversion', 'id', 'source', 'type', 'data'],
  properties: {
    specversion: { const: '1.0' },
    id: text('With `source`, what a consumer deduplicates on'),
    source: sources.length > 0 ? { enum: sources } : { type: 'string' },
    type: { const: type },
    time: { type: 'string', format: 'date-time' },
    datacontenttype: { const: 'application/json' },
    subject: text('What the message is about'),
    partitionkey: text('Messages with one key are applied in order'),
    correlationid: text('Shared by the messages of one conversation'),
    causationid: text('The id of the message whose handler sent this one'),
    traceparent: text('W3C trace context'),
    tandemdataversion: { type: 'integer', minimum: 1, default: 1, description: "The payload's version" },
    data,
  },
})
