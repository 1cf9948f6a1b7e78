import type pg from 'pg'
import type { BrokerOptions } from '../broker/options.ts'
import type { TopologyInput } from '../broker/topology.ts'
import { TandemError } from '../errors.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { createRelay, type Relay, type RelayOptions } from './relay.ts'

/** For a relay that runs in a Tandem, and has its source, exchange and broker. */
export type EmbeddedRelayOptions = Pick<TopologyInput, 'subscriptions' | 'unsubscribedTypes'> &
  Pick<RelayOptions, 'retentionDays' | 'pipelineKeys'>

const OPTIONS: OptionNames<EmbeddedRelayOptions> = {
  subscriptions: true,
  unsubscribedTypes: true,
  retentionDays: true,
  pipelineKeys: true,
}

interface RelayHost extends BrokerOptions, Pick<RelayOptions, 'logger' | 'observer'> {
  db: { pool: pg.Pool }
  source: string
  exchange?: string | undefined
  relay?: boolean | EmbeddedRelayOptions | undefined
}

export function createEmbeddedRelay({ relay = false, ...host }: RelayHost): Relay | undefined {
  if (!relay) return undefined
  const { db, source, exchange, amqpUrl, amqpTls, amqpDeclare, amqpReceipts, queueType, logger, observer } =
    host
  if (amqpUrl === undefined) throw new TandemError('invalid_option', 'The relay needs amqpUrl')
  if (relay !== true) requireKnownOptions('relay', relay, OPTIONS)
  const { retentionDays, pipelineKeys, ...routes } = relay === true ? {} : relay
  const topology = { ...routes, source, ...(exchange !== undefined && { exchange }) }
  const shared = { amqpUrl, amqpTls, amqpDeclare, amqpReceipts, queueType, logger, observer }
  return createRelay({ ...shared, pool: db.pool, topology, retentionDays, pipelineKeys })
}
