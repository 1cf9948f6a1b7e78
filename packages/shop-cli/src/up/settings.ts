import { firstPortSetting, PORT_OFFSETS } from '@tandem/cli/stack'
import { httpSettings, readSettings, setting } from '@tandem/service'
import { subscriberSettings } from '@tandem/shop'

const OFFSETS = { ...PORT_OFFSETS, orders: 0, points: 1, 'orders-relay': 3, 'points-relay': 4 }

const SETTINGS = {
  TANDEM_PORT: setting.withDefault(firstPortSetting, 3000),
  ORDERS_DATABASE_URL: setting.optional(setting.databaseUrl),
  POINTS_DATABASE_URL: setting.optional(setting.databaseUrl),
  AMQP_URL: setting.optional(setting.amqpUrl),
  AMQP_EXCHANGE: subscriberSettings.AMQP_EXCHANGE,
  HOST: httpSettings(0).HOST,
}

export type PartName = keyof typeof OFFSETS

export interface DatabaseUrls {
  orders: string
  points: string
}

/** The settings that `up` itself reads. All others go to the services, which check their own. */
export interface StackSettings {
  host: string
  portOf(part: PartName): number
  databaseUrls: DatabaseUrls | undefined
  amqpUrl: string | undefined
  exchange: string
}

export function readStackSettings(env: NodeJS.ProcessEnv): StackSettings {
  const settings = readSettings(SETTINGS, env)
  return {
    host: settings.HOST,
    portOf: (part) => settings.TANDEM_PORT + OFFSETS[part],
    databaseUrls: pairDatabases(settings.ORDERS_DATABASE_URL, settings.POINTS_DATABASE_URL),
    amqpUrl: settings.AMQP_URL,
    exchange: settings.AMQP_EXCHANGE,
  }
}

function pairDatabases(orders: string | undefined, points: string | undefined): DatabaseUrls | undefined {
  if (!orders && !points) return undefined
  if (!orders || !points) throw new Error('Set both ORDERS_DATABASE_URL and POINTS_DATABASE_URL, or neither.')
  // A database has one outbox, and two relays would each publish the other's messages.
  if (orders === points) {
    throw new Error('ORDERS_DATABASE_URL and POINTS_DATABASE_URL must name different databases.')
  }
  return { orders, points }
}
