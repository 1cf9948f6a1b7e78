function setting(name: string): string {
  const value = process.env[name]
  if (!value) throw new Error(`Set ${name}`)
  return value
}

export const databaseUrls = { north: setting('NORTH_DATABASE_URL'), south: setting('SOUTH_DATABASE_URL') }
export const broker = { amqpUrl: setting('AMQP_URL'), exchange: process.env.AMQP_EXCHANGE ?? 'banks' }
