import { connect } from 'amqplib'
import { inject, onTestFinished } from 'vitest'
import { createDatabase, uniqueName } from '../../../test/support/database.ts'

/** The example's settings, on two new databases and an exchange that go when the test ends. */
export async function createBankSettings() {
  const [north, south] = [await createDatabase(), await createDatabase()]
  const settings = {
    NORTH_DATABASE_URL: north.url,
    SOUTH_DATABASE_URL: south.url,
    AMQP_URL: inject('amqpUrl'),
    AMQP_EXCHANGE: uniqueName('banks'),
  }
  onTestFinished(async ({ task }) => {
    const connection = await connect(settings.AMQP_URL)
    const channel = await connection.createChannel()
    for (const bank of ['north', 'south']) await channel.deleteQueue(`${settings.AMQP_EXCHANGE}.${bank}`)
    await connection.close()
    if (task.result?.state !== 'fail') await Promise.all([north.drop(), south.drop()])
  })
  return settings
}
