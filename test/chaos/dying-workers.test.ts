import { expect, test } from 'vitest'
import { startJournal } from '../support/journal-rig.ts'
import { until } from '../support/until.ts'

test('a message that kills its process is parked, and its neighbours are applied', async () => {
  const journal = await startJournal()
  await journal.startRelay()
  await journal.sendMany(5)
  const fatal = await journal.send('fatal', { note: 'kill the process', fate: 'parked' })
  await journal.sendMany(15, 10)

  const worker = await journal.spawn('worker', { leaseMs: 500, workMs: 20 })
  const isParked = async () => {
    if (!worker.running) await worker.restart()
    return (await journal.inboxRow(fatal))?.status === 'parked'
  }
  await until(isParked, { timeoutMs: 90_000, everyMs: 50 })

  await journal.verify()
  expect(await journal.inboxRow(fatal)).toMatchObject({ parked_reason: 'deaths', deaths: 5, attempts: 0 })
})

test('a worker that wakes up after its lease cannot commit what another has applied meanwhile', async () => {
  const journal = await startJournal()
  await journal.startRelay()
  const sleeper = await journal.spawn('worker', { leaseMs: 500 })
  const ids = await journal.sendAll([{ key: 'key', note: 'suspend the process' }, { key: 'key' }])
  // The sequence moves even though the sleeper's line is not committed.
  await until(
    async () => (await journal.db.query('select is_called from journal_line_seq')).rows[0].is_called,
  )

  await journal.startWorker()
  await until(async () => (await journal.inboxRow(ids[0])).status === 'done')
  process.kill(sleeper.pid, 'SIGCONT')

  await journal.verify()
  expect(await journal.inboxRow(ids[0])).toMatchObject({ status: 'done', attempts: 1 })
})
