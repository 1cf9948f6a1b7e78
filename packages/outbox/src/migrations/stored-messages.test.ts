import { expect, test } from 'vitest'
import { createApp } from '../../../../test/formats/app.ts'
import { createDatabase } from '../../../../test/support/database.ts'
import { FORMATS, openFormat } from '../../../../test/support/formats.ts'
import { createFixture, until } from '../../test/fixture.ts'
import { createAdmin } from '../admin/index.ts'
import * as library from '../index.ts'
import * as sagas from '../saga/index.ts'

const EFFECTS = {
  done: [1, 2],
  compensated: [-1],
  discarded: [2],
  retry: [1, 2, 3],
  parked: [1, 2, 3],
  edited: [1, 2],
  fuse: [1, 2, 3],
  unknown: [1, 2],
  running: [1, 2],
  queued: [1, 2, 3, 5],
  refused: [1, 2],
  scheduled: [1],
  prepared: [1],
  saga: [1, 2, 5],
}

test.for(FORMATS.filter((release) => openFormat(release).has('app.sql')))(
  'the messages that %s left in every state are each finished once, and in order',
  async (release) => {
    // Old enough for its retries, its check-back and its scheduled message to be due.
    const { read, restore } = openFormat(release, 120_000)
    const f = await createFixture({}, async () => {
      const database = await createDatabase()
      await restore('app', database.url)
      return database
    })
    await library.migrate(f.url)
    const admin = createAdmin({ name: 'app', pool: f.pool })
    const app = createApp({ library, sagas }, { faulty: false })
    const tandem = f.tandem({ source: 'app' })
    app.addMain(tandem)
    app.addSlow(tandem)
    const parked = async () => (await admin.list('inbox', { status: 'parked' })).items.map(({ key }) => key)
    expect(await parked()).toEqual([null, 'parked'])
    expect((await admin.status()).fuses).toMatchObject([{ subscription: 'main', type: 'buggy' }])

    // Before there is a relay, which could make up for a queued message that was not understood.
    await tandem.start()
    await until(() => tandem.health().broker)
    const channel = await f.channel()
    for (const line of read('app-queued.jsonl').trim().split('\n')) {
      const { content, properties } = JSON.parse(line)
      channel.sendToQueue(library.queueName(f.exchange, 'main'), Buffer.from(content), properties)
    }
    await until(async () => (await f.effects('queued')).length === 2)
    await f.relay({ source: 'app', subscriptions: app.subscriptions })
    await until(async () => (await f.effects('retry')).length === 3)
    expect(await f.effects('parked')).toEqual([])
    await admin.act('inbox', 'replay', { ids: ['parked-1'] }, { actor: 'ops' })

    await until(async () => (await f.count('effects')) >= Object.values(EFFECTS).flat().length)
    await until(async () => (await admin.count('inbox', { status: 'pending' })).count === 0)
    const effects = await f.rows('select key, array_agg(n order by id) as numbers from effects group by key')
    expect(Object.fromEntries(effects.map(({ key, numbers }) => [key, numbers]))).toEqual(EFFECTS)
    expect(await parked()).toEqual([null])
    expect(await admin.saga('flow', 'saga')).toMatchObject({ status: 'completed' })
    expect(await f.rows(`select status from tandem.held where type = 'tandem.saga.flow'`)).toEqual([
      { status: 'rolled_back' },
    ])
    expect((await admin.history()).items.map(({ action }) => action)).toContain('inbox.edit')
  },
)
