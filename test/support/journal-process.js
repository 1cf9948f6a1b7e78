// The journal's relay or worker as a process of its own, for tests that kill or suspend one.
// It is JavaScript so that it starts without a compiler: some tests start it 25 times.
import { setTimeout as sleep } from 'node:timers/promises'
import { startJournalRelay, startJournalWorker } from './journal-app.js'

const { role, workMs = 0, ...options } = JSON.parse(process.env.JOURNAL_OPTIONS ?? '')

async function afterWrite({ data }) {
  if (data.note === 'kill the process') process.kill(process.pid, 'SIGKILL')
  if (data.note === 'suspend the process') process.kill(process.pid, 'SIGSTOP')
  if (workMs > 0) await sleep(workMs)
}

const part = await (role === 'relay'
  ? startJournalRelay(options)
  : startJournalWorker({ ...options, afterWrite }))
process.on('SIGTERM', () => part.stop().then(() => process.exit()))
