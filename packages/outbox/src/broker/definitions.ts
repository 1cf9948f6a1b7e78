import { TandemError } from '../errors.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { receiptsLayout, resendsLayout } from './layout.ts'
import { type BrokerOptions, requireQueueType } from './options.ts'
import { defineTopology, type TopologyInput } from './topology.ts'

export interface DefinitionsOptions extends Pick<BrokerOptions, 'queueType'> {
  /** Default `/`. It must exist before the import. */
  vhost?: string | undefined
}

const OPTIONS: OptionNames<DefinitionsOptions> = { vhost: true, queueType: true }

/** What these topologies need in the broker, in the form that `rabbitmqctl import_definitions` takes as JSON. */
export function brokerDefinitions(topologies: TopologyInput[], options: DefinitionsOptions = {}) {
  requireKnownOptions('brokerDefinitions', options, OPTIONS)
  const { vhost = '/' } = options
  if (typeof vhost !== 'string' || vhost === '')
    throw new TandemError('invalid_option', 'vhost must be the name of a virtual host')
  const queueType = requireQueueType(options.queueType)
  const layouts = topologies
    .map(defineTopology)
    .flatMap((topology) => [resendsLayout(topology, queueType), receiptsLayout(topology, queueType)])
  const exchanges = layouts.flatMap((layout) => layout.exchanges)
  const queues = layouts.flatMap((layout) => layout.queues)
  const lasting = { vhost, durable: true, auto_delete: false }
  return {
    exchanges: distinct(
      exchanges.map(({ name, type }) => ({ name, type, ...lasting, internal: false, arguments: {} })),
    ),
    queues: distinct(queues.map((queue) => ({ name: queue.name, ...lasting, arguments: queue.arguments }))),
    bindings: distinct(
      queues.flatMap(({ name, bindings }) =>
        bindings.map(({ exchange, routingKey }) => ({
          vhost,
          source: exchange,
          destination: name,
          destination_type: 'queue',
          routing_key: routingKey,
          arguments: {},
        })),
      ),
    ),
  }
}

/** Several senders may name one exchange, or one subscriber. */
const distinct = <T>(items: T[]): T[] => [...new Map(items.map((one) => [JSON.stringify(one), one])).values()]
