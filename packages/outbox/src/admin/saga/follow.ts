import { AdminError } from '../admin-error.ts'
import type { NamedDatabase } from '../tables.ts'
import { trace } from '../trace/trace.ts'
import type { Trace } from '../trace/types.ts'
import { checkUndos } from './check-undos.ts'
import { showSaga } from './read-sagas.ts'
import type { SagaDetail, SagaTarget } from './types.ts'

export type FollowedSaga = SagaDetail & Pick<Trace, 'waitingFor' | 'endings' | 'unreachable'>

export async function findSaga(databases: NamedDatabase[], { database, name, id }: SagaTarget) {
  const home = databases.find((one) => one.name === database)
  const saga = home && (await showSaga(home.pool, name, id))
  if (!saga) throw new AdminError('not_found', `There is no saga ${name} with this id`)
  return { home, saga }
}

/** One saga, with what has become of its messages in all these databases. */
export async function followSaga(
  databases: NamedDatabase[],
  target: Omit<SagaTarget, 'seen'>,
): Promise<FollowedSaga> {
  const { saga } = await findSaga(databases, target)
  const traced = await trace(databases, saga.correlationId)
  const { waitingFor, endings, unreachable } = traced
  return { ...saga, steps: checkUndos(saga, traced), waitingFor, endings, unreachable }
}
