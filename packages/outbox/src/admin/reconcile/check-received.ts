import { isDeepStrictEqual } from 'node:util'
import { commandFor } from '../command.ts'
import { PAYLOAD_AS_SENT } from '../edit/columns.ts'
import { iso, select } from '../select.ts'
import type { NamedDatabase } from '../tables.ts'
import { CHUNK_ROWS } from './options.ts'
import { type ReceivedRow, type Recollection, readSenders, recall, type SendingDatabase } from './recall.ts'
import type { Report } from './report.ts'

type Diagnosis = { kind: string; detail: string; cure: string; repeatedBy?: string }

/** From the inboxes to the outboxes: finds what a restored sender has forgotten, or has since done again. */
export async function checkReceived(
  databases: NamedDatabase[],
  report: Report,
  catchingUp: Set<string>,
): Promise<void> {
  const senders = await readSenders(databases)
  const sources = [...new Set(senders.flatMap(({ source }) => source ?? []))]
  for (const receiver of databases) {
    const strangers = await readStrangers(receiver, senders)
    for (const source of strangers.keys()) {
      if (!sources.includes(source))
        report.skip(`messages from ${source} in ${receiver.name}: their sender's database was not given`)
    }
    const unchecked = new Map<string, { count: number; forNow: boolean }>()
    const leaveOut = ({ source }: ReceivedRow, why: string, forNow = false) => {
      const what = `messages in ${receiver.name} that the outbox of ${source} does not have: ${why}`
      unchecked.set(what, { count: (unchecked.get(what)?.count ?? 0) + 1, forNow })
    }

    for await (const chunk of readReceived(receiver, sources)) {
      report.count('received', chunk.length)
      for (const [message, memory] of await recall(senders, receiver, chunk)) {
        const { messageId, correlationId, causationId, key, type, subscription, source } = message
        const verdict = await judge(message, memory, receiver, catchingUp)
        if (verdict === 'running') leaveOut(message, 'their handlers have yet to run again', true)
        else if (verdict?.kind === 'unknown_message' && memory.accepted)
          leaveOut(message, 'an operator has accepted its restore')
        else if (verdict?.kind === 'unknown_message' && message.receivedAt <= (strangers.get(source) ?? ''))
          leaveOut(message, 'a database that was not given sends under that source too')
        else if (verdict) {
          const ids = {
            messageId,
            correlationId,
            causationId,
            key,
            type,
            subscription,
            sender: memory.sender,
          }
          report.add({ database: receiver.name, ...ids, ...verdict })
        }
      }
    }
    for (const [what, { count, forNow }] of unchecked) report[forNow ? 'giveUp' : 'skip'](`${count} ${what}`)
  }
}

async function judge(
  message: ReceivedRow,
  memory: Recollection,
  receiver: NamedDatabase,
  catchingUp: Set<string>,
) {
  const { messageId, causationId, subscription } = message
  const { sender, rewritten, repeat, cause } = memory
  const what = `${message.type} ${messageId}`
  const diverged = (now: string): Diagnosis => ({
    kind: 'diverged_run',
    detail: `${sender} has handled ${causationId} twice. The first run sent ${what} to ${subscription}, but the second ${now}.`,
    cure: `Correct the side that is wrong by hand. The timeline: ${commandFor('trace', messageId)}`,
  })

  if (rewritten) {
    if (await isSame(message, rewritten, receiver)) return undefined
    if (causationId !== null)
      return diverged('wrote other contents under that id, which are dropped as a repeat')
    return {
      kind: 'reused_id',
      detail: `${sender} has given the id of ${what} to another message, which ${subscription} drops as a repeat.`,
      cure: 'Enqueue the new message again, under an id of its own.',
    }
  }
  if (repeat) {
    if (repeat.discarded) return undefined
    return {
      kind: 'doubled_effect',
      repeatedBy: repeat.messageId,
      detail:
        causationId === null
          ? `${sender} has forgotten ${what}, and since sent ${subscription} its equal, ${repeat.messageId}. A handler may have run twice.`
          : `${sender} has handled ${causationId} twice, and sent ${subscription} both ${what} and ${repeat.messageId}.`,
      cure: `Unless the handler of ${subscription} ignores a repeat, undo one by hand. The timeline: ${commandFor('trace', messageId)}`,
    }
  }
  if (cause === 'pending') return 'running'
  if (cause) return diverged(cause === 'done' ? 'did not send it' : `ended ${cause}`)
  // Its cause may be about to come again, and an operator who redid the change would then have doubled it.
  if (causationId !== null && catchingUp.has(sender)) return 'running'
  return {
    kind: 'unknown_message',
    detail: `${subscription} has ${what}, but the outbox of ${sender} does not. That database may have been restored.`,
    cure: `Redo the change in ${sender} without sending anything, or undo it in ${receiver.name}.`,
  }
}

/** As JavaScript reads them, which is how a handler saw them. An operator's edit is no difference. */
async function isSame(
  message: ReceivedRow,
  { position, pool }: NonNullable<Recollection['rewritten']>,
  receiver: NamedDatabase,
) {
  const read = (table: string, data = 'data') =>
    `select type, key, ${data} as data from tandem.${table} m where position = $1 and erased_at is null`
  const [[sent], [received]] = await Promise.all([
    select<{ data: unknown }>(pool, read('outbox'), [position]),
    select<{ data: unknown }>(receiver.pool, `${read('inbox', PAYLOAD_AS_SENT)} and data is not null`, [
      message.position,
    ]),
  ])
  return !sent || !received || isDeepStrictEqual(sent, received)
}

/** A discarded message has had no effect. */
async function* readReceived({ pool }: NamedDatabase, sources: string[]) {
  if (sources.length === 0) return
  const [end] = await select<{ last: string | null }>(
    pool,
    'select max(position)::text as last from tandem.inbox',
  )
  for (let after = '0'; ; ) {
    const rows = await select<ReceivedRow & { wanted: boolean }>(
      pool,
      `select i.position::text, message_id as "messageId", subscription, source, type, key,
              correlation_id as "correlationId", causation_id as "causationId", ${iso('sent_at')} as "sentAt",
              ${iso('received_at')} as "receivedAt",
              source = any ($3) and status not in ('discarded', 'expired') and sent_at is not null as wanted
       from tandem.inbox i where position > $1 and position <= $2 order by i.position limit ${CHUNK_ROWS}`,
      [after, end?.last, sources],
    )
    yield rows.filter(({ wanted }) => wanted)
    const last = rows[CHUNK_ROWS - 1]
    if (!last) return
    after = last.position
  }
}

/** Several databases may share a source. For each source, when a stream that is not among these was last heard. */
async function readStrangers(
  { pool }: NamedDatabase,
  senders: SendingDatabase[],
): Promise<Map<string, string>> {
  const rows = await select<{ source: string; heardAt: string }>(
    pool,
    `select i.source, ${iso('max(c.heard_at)')} as "heardAt"
     from tandem.cursors c, jsonb_array_elements(c.state -> 'reached') reach, tandem.inbox i
     where c.stream <> all ($1) and i.message_id = reach #>> '{message,id}' and i.subscription = c.subscription
     group by i.source`,
    [senders.map(({ stream }) => stream)],
  )
  return new Map(rows.map(({ source, heardAt }) => [source, heardAt]))
}
