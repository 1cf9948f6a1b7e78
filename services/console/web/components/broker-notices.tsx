import type { Overview } from '@tandem/outbox/admin'
import { visible } from '../format.ts'
import { Notice } from './states.tsx'
import { ErrorText } from './text.tsx'

/** That the broker is down, or else what it refuses, with the reason. Replicas that say the same get one notice. */
export function BrokerNotices({ overviews }: { overviews: Overview[] }) {
  const titles = new Map<string, string>()
  const users = overviews
    .flatMap(({ database, processes }) => processes.map((process) => ({ database, ...process })))
    // A relay that stands by has no need to connect.
    .filter(({ active, brokerError, subscriptions }) => active || brokerError || subscriptions.length > 0)
    // That is not the broker's doing, and has a notice of its own.
    .filter(({ brokerError }) => !brokerError?.startsWith('subscription_conflict'))
  if (users.length > 0 && !users.some(({ broker }) => broker)) {
    return (
      <Notice tone="bad" title="RabbitMQ is down, or no process can use it">
        <p>Messages wait in their outboxes, and go out when it is back.</p>
        {[...new Set(users.flatMap(({ brokerError }) => brokerError ?? []))].map((error) => (
          <ErrorText key={error}>{error}</ErrorText>
        ))}
      </Notice>
    )
  }
  for (const { database, role, broker, brokerError } of users) {
    if (!broker && brokerError) titles.set(brokerError, `A ${role} of ${database} cannot use the broker`)
  }
  for (const { database, queues } of overviews) {
    for (const { queue, error } of queues) {
      if (error)
        titles.set(error, `The broker refuses the queue ${queue}, so its messages wait in ${database}`)
    }
  }
  return [...titles].map(([error, title]) => (
    <Notice key={error} tone="bad" title={title}>
      <p>{visible(error)}</p>
    </Notice>
  ))
}
