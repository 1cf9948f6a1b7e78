// What a conversation's own rows do not show: messages that never arrived, answers that went elsewhere, and
// subscribers that are out of view. Without these, a conversation in which nothing waits would pass for complete.

import { takesRoute } from '../read/read-routes.ts'
import { whoAndWhy } from '../record.ts'
import type { RecordedLoss } from '../stream/losses.ts'
import { type Conversation, placeOf } from './read-conversation.ts'
import type { Ending, Unseen } from './types.ts'

/** `at` is when it was given up. */
export type Lost = Ending & { at: string }

const hasArrived = (all: Conversation[], messageId: string, subscription?: string) =>
  all.some(({ inbox }) =>
    inbox.some(
      (copy) => copy.messageId === messageId && copy.subscription === (subscription ?? copy.subscription),
    ),
  )

const isSent = (all: Conversation[], messageId: string) =>
  all.some(({ outbox, held }) => [...outbox, ...held].some((row) => row.messageId === messageId))

const VERBS: Record<string, string> = { 'stream.retire': 'retired', 'stream.unbind': 'unbound its type from' }

export function listLost(here: Conversation, all: Conversation[]): Lost[] {
  const toLost = (
    loss: RecordedLoss,
    message: Pick<Ending, 'messageId' | 'type' | 'key' | 'correlationId'>,
  ): Lost => {
    const { action, subscription, at } = loss
    const { messageId, type, key, correlationId } = message
    const why = VERBS[action]
      ? `${whoAndWhy(loss)} ${VERBS[action]} ${subscription} before that had acknowledged it`
      : `it was deleted before ${subscription} got it, and ${whoAndWhy(loss)} accepted that`
    const place = { database: here.database, table: 'outbox', messageId, type, subscription } as const
    return { ...place, status: 'lost', why, at, final: true, key, correlationId, lastError: null }
  }
  return here.losses.flatMap((loss) => {
    const { after, through, types } = loss.lost
    const mayBeAmong = ({ type, messageId }: { type: string; messageId: string }) =>
      types.some((one) => (one.type ?? type) === type) && !hasArrived(all, messageId, loss.subscription)
    // A loss that is accepted is of rows that have gone. Only a saga's log remembers what they were.
    const messages = VERBS[loss.action]
      ? here.outbox.filter(({ number }) => number !== null && number > after && number <= through)
      : listUnanswered(here).filter(
          ({ messageId, type, at }) =>
            at < loss.at &&
            !isSent(all, messageId) &&
            here.routes.some((route) => route.subscription === loss.subscription && route.type === type),
        )
    return messages.filter(mayBeAmong).map((message) => toLost(loss, message))
  })
}

/** What its sagas sent, and have had no reply to. */
const listUnanswered = ({ sagas }: Conversation) =>
  sagas.flatMap(({ log, correlationId }) => {
    const has = (step: string | null, ...kinds: string[]) =>
      log.some((one) => one.step === step && kinds.includes(one.kind))
    return log
      .filter(
        ({ kind, step }) =>
          (kind === 'sent' && !has(step, 'done', 'failed')) ||
          (kind === 'undo_sent' && !has(step, 'undo_confirmed')),
      )
      .map((entry) => ({ ...entry, key: null, correlationId }))
  })

/** An edit may change the id from which the handler takes its answer's conversation. Nothing answers this one then. */
export function listDiverted(here: Conversation, all: Conversation[]): Ending[] {
  return here.answersToEdits
    .filter(({ messageId }) => !isSent(all, messageId))
    .flatMap(({ messageId: elsewhere, type, causationId }) => {
      const row = here.inbox.find(({ messageId }) => messageId === causationId)
      const edit = row?.actions.findLast(({ changes }) => changes)
      if (!row || !edit) return []
      const why = `${whoAndWhy(edit)} edited it, and its answer ${type} went to another conversation`
      const { key, correlationId } = row
      const ending = {
        status: 'diverted',
        why,
        elsewhere,
        final: true,
        key,
        correlationId,
        lastError: null,
      } as const
      return { ...placeOf(here, 'inbox', row), ...ending }
    })
}

export function listUnseen(here: Conversation, all: Conversation[]): Unseen[] {
  const inView = new Set(all.flatMap(({ subscriptions }) => subscriptions.map(({ name }) => name)))
  const sent = here.outbox.flatMap((row) =>
    here.routes
      .filter((route) => takesRoute(row, route) && !inView.has(route.subscription))
      .map(({ subscription }) => ({
        ...placeOf(here, 'outbox', row),
        subscription,
        text: `${row.type} went to ${subscription}, whose database is not in view`,
      })),
  )
  const received = here.inbox
    .filter(({ messageId }) => !isSent(all, messageId))
    .map((row) => ({
      ...placeOf(here, 'inbox', row),
      text: `${row.type} came from ${row.source}, and no outbox in view has it, so it may have other subscribers`,
    }))
  return [...sent, ...received]
}
