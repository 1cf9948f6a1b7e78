// One part of the example as a process that a test can kill. The north bank sends the transfers in a file.
import { readFileSync } from 'node:fs'
import { isDatabaseFault } from '@tandem/outbox'

const [part, file] = process.argv.slice(2)
const load = (name) => import(`../dist/${name}.js`)

if (part === 'install') {
  await (await load('install')).install()
} else if (part === 'south') {
  await (await load('south')).southBank().tandem.start()
} else if (part === 'north') {
  const { pool, tandem, send } = (await load('north')).northBank()
  await tandem.start()
  // Like a client that missed some answers, it starts again from well before where it had got to.
  const sent = new Set((await pool.query('select id from transfers')).rows.map((row) => row.id))
  const transfers = JSON.parse(readFileSync(file, 'utf8'))
  const unsent = transfers.findIndex(({ id }) => !sent.has(id))
  const queue = transfers.slice(unsent < 0 ? -100 : Math.max(0, unsent - 100))
  const sender = async () => {
    while (queue.length > 0) {
      const transfer = queue.shift()
      await send(transfer).catch((error) =>
        isDatabaseFault(error) ? queue.push(transfer) : Promise.reject(error),
      )
    }
  }
  await Promise.all(Array.from({ length: 4 }, sender))
}
