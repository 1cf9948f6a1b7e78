// One conversation across databases: what happened, how it ended, and what it waits for. It only reads.

import { describeError } from '../../runtime/describe-error.ts'
import { checkText } from '../check-input.ts'
import { spellingsOf } from '../read/filter.ts'
import { checkUndos } from '../saga/check-undos.ts'
import type { NamedDatabase } from '../tables.ts'
import { listDiverted, listLost, listUnseen } from './list-absences.ts'
import { listEndings } from './list-endings.ts'
import { listTraceEvents } from './list-trace-events.ts'
import { listWaits } from './list-waits.ts'
import { MAX_ROWS, readConversation, readCorrelationIds, readSagaIds } from './read-conversation.ts'
import type { Trace } from './types.ts'

/** The conversation with this correlation id or message id. A database that fails is named, and left out. */
export async function trace(databases: NamedDatabase[], id: string): Promise<Trace> {
  const ids = spellingsOf(checkText('id', id))
  const unreachable: Trace['unreachable'] = []

  async function askEach<Answer>(ask: (database: NamedDatabase) => Promise<Answer>): Promise<Answer[]> {
    const answers = databases
      .filter(({ name }) => !unreachable.some(({ database }) => database === name))
      .map((database) =>
        ask(database).then(
          (answer) => [answer],
          (error) => {
            unreachable.push({ database: database.name, error: describeError(error).error })
            return []
          },
        ),
      )
    return (await Promise.all(answers)).flat()
  }

  for (const widen of [readCorrelationIds, readSagaIds])
    ids.push(...(await askEach((database) => widen(database, ids))).flat())
  const parts = await askEach((database) => readConversation(database, ids))
  // A database that has not answered may hold what seems to be absent.
  const whole = unreachable.length === 0 ? parts : []
  const lost = whole.flatMap((part) => listLost(part, parts))
  const events = listTraceEvents(parts, lost)
  const truncated = parts.some(({ outbox, inbox, held }) =>
    [outbox, inbox, held].some((rows) => rows.length === MAX_ROWS),
  )
  const waitingFor = parts.flatMap((part) => listWaits(part, parts))
  const rows = parts.flatMap(({ held, outbox, inbox }) => [...held, ...outbox, ...inbox])
  const keys = [...new Set(rows.flatMap(({ key }) => key ?? []))]
  const endings = [
    ...parts.flatMap(listEndings),
    ...lost.map(({ at, ...ending }) => ending),
    ...parts.flatMap((part) => listDiverted(part, parts)),
  ]
  const unseen = whole.flatMap((part) => listUnseen(part, parts))
  const sagas = parts.flatMap(({ database, sagas }) =>
    sagas.map((saga) => ({ database, ...saga, steps: checkUndos(saga, { events, endings, waitingFor }) })),
  )
  const found = events.length > 0
  const complete =
    found &&
    !truncated &&
    [waitingFor, endings, unseen, unreachable].every(({ length }) => length === 0) &&
    sagas.every(({ status }) => status === 'completed')
  return { id, found, complete, truncated, keys, endings, sagas, events, waitingFor, unseen, unreachable }
}
