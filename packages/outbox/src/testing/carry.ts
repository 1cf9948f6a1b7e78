// The test kit's stand-in for the relay and the broker. The outbox is only read, and an inbox drops what it has.

import { pgSql } from '../database/sql.ts'
import { TandemError } from '../errors.ts'
import { registerSubscription } from '../inbox/register-subscription.ts'
import { receive } from '../inbox/store.ts'
import { readDelivery } from '../intake/read-delivery.ts'
import { toCloudEvent } from '../message/cloud-event.ts'
import type { EventType } from '../message/define-event.ts'
import { ENVELOPE_COLUMNS, type Envelope } from '../message/envelope.ts'
import type { Parts } from '../tandem.ts'

const MAX_ROUNDS = 1000

type CarriedRow = Envelope & { data: string; created_at_ms: number }

/** Gives each receiver the sender's messages past a position, and runs them. Says whether anything was new, or ran. */
export async function carry({ sender }: Parts, receivers: Parts[], after = '0'): Promise<boolean> {
  const sent = await pgSql(sender.own)<CarriedRow>(
    `select ${ENVELOPE_COLUMNS}, data::text, date_part('epoch', created_at) * 1000 as created_at_ms
     from tandem.outbox where position > $1 and status = 'pending' order by position`,
    after,
  )
  let moved = false
  for (const {
    sender: { own },
    inbox,
  } of receivers) {
    for (const worker of inbox.workers.values()) {
      const { subscription } = worker
      const arrivals = sent
        .filter(({ type }) => subscription.handlers.has(type))
        .flatMap((row) => {
          const fields = { exchange: sender.source, routingKey: row.type }
          return (
            readDelivery(
              { content: toCloudEvent(row, sender.source), fields, properties: {} },
              subscription,
              0,
              false,
            ) ?? []
          )
        })
      await registerSubscription(own, subscription)
      if (await receive(pgSql(own), subscription, arrivals)) moved = true
      if (await inbox.drain(worker)) moved = true
    }
  }
  return moved
}

export async function carryAll(all: Parts[]): Promise<void> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    let moved = false
    for (const parts of all) if (await carry(parts, all)) moved = true
    if (!moved) return
  }
  throw new TandemError(
    'invalid_option',
    `The handlers were still answering each other after ${MAX_ROUNDS} rounds`,
  )
}

/** The attributes that a handler's reply to this message would have. */
export async function causedBy({ sender }: Parts, wanted: string | EventType) {
  const [column, value] = typeof wanted === 'string' ? ['message_id', wanted] : ['type', wanted.type]
  const [cause] = await pgSql(sender.own)<{ causationId: string; correlationId: string }>(
    `select message_id as "causationId", coalesce(correlation_id, message_id) as "correlationId"
     from tandem.outbox where ${column} = $1 order by position desc limit 1`,
    value,
  )
  if (cause) return cause
  throw new TandemError('invalid_option', `The outbox has no ${value} to reply to`)
}
