// Bad releases while orders are so few that each has spent its retries before the next comes.

import { setTimeout as sleep } from 'node:timers/promises'
import { brokenRelease } from '../support/bad-releases.ts'

const ORDERS_APART_MS = 15_000

/** The checker judges the orders afterwards. The shop must be at rest, with its usual retries. */
export async function releaseInQuietHours(shop, orders: number) {
  async function trickle(what: string, firstFate: string) {
    console.error(`${what}, at one order every ${ORDERS_APART_MS / 1000} s`)
    for (let n = 0; n < orders; n++) {
      await shop.customers.place(`${what} ${n}`, { fate: n === 0 ? firstFate : 'applied' })
      await sleep(ORDERS_APART_MS)
    }
  }
  const deploy = (release?: object) =>
    Promise.all(shop.all('points').map((replica) => replica.restart(release).then(() => replica.ready())))

  await shop.pointsDb.query(
    'alter table ledger add tier text not null default 1; alter table ledger alter tier drop default',
  )
  await trickle('A new NOT NULL column', 'applied')
  await shop.pointsDb.query('alter table ledger drop tier')
  await shop.settle()

  // Nothing tells the first order that meets an ordinary error from a bad one, so that one is compensated.
  await deploy(brokenRelease('points', 'a plain Error', 'all'))
  await trickle('A plain Error whose text differs each time', 'compensated')
  await deploy()
}
