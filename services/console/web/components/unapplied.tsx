import type { DetailOf, Table, Trace, Wait } from '@tandem/outbox/admin'
import { Link } from 'wouter'
import type { AdvisedEnding } from '../../src/advice.ts'
import { ActionButtons, EditButton, PauseButton } from '../actions/buttons.tsx'
import { messagePath, useApi } from '../api.ts'
import { placeName, visible } from '../format.ts'
import { useCorrelated } from '../setup.ts'
import { messageUrl } from '../urls.ts'
import { StatusBadge } from './badge.tsx'
import { EndingNotice } from './ending.tsx'
import { Notice, Unreadable } from './states.tsx'
import { ErrorText, RelativeTime } from './text.tsx'

export function MissingParts({ unreachable }: Pick<Trace, 'unreachable'>) {
  return unreachable.map(({ database, error }) => (
    <Unreadable key={database} what={`the ${database} database, so its part is missing`} error={error} />
  ))
}

const isStuck = ({ kind, blockedBy }: Wait) => kind === 'operator' || blockedBy?.status === 'parked'

/** The messages of a conversation or a saga that still wait, the stuck ones first, and those that ended without being applied. */
export function Unapplied({ waitingFor, endings }: { waitingFor: Wait[]; endings: AdvisedEnding[] }) {
  const ownIds = waitingFor.map(({ messageId }) => messageId)
  return (
    <>
      {[...waitingFor.filter(isStuck), ...waitingFor.filter((wait) => !isStuck(wait))].map((wait) => (
        <Waiting
          key={[wait.database, wait.table, wait.messageId, wait.subscription, wait.text].join()}
          wait={wait}
          ownIds={ownIds}
        />
      ))}
      {endings.map((ending) => (
        <EndingNotice
          key={[ending.database, ending.table, ending.messageId, ending.subscription, ending.why].join()}
          ending={ending}
        />
      ))}
    </>
  )
}

/** What a message waits for, with the error and the actions of whichever message is the cause. */
function Waiting({ wait, ownIds }: { wait: Wait; ownIds: string[] }) {
  const correlated = useCorrelated()

  const { database, table, subscription, blockedBy } = wait
  const { messageId, type } = blockedBy ?? wait
  const answer = useApi<DetailOf[Table][]>(messagePath(database, table, messageId))
  const cause = answer?.ok
    ? answer.data.find((row) => !('subscription' in row) || row.subscription === subscription)
    : undefined
  const foreign = !ownIds.includes(messageId)
  const warning = foreign
    ? `This acts on an earlier ${correlated} with the same key, not on the one that you are looking at`
    : undefined
  const stuck = isStuck(wait)
  const troubled =
    wait.kind === 'paused' ||
    wait.kind === 'resend' ||
    wait.kind === 'subscriber' ||
    Boolean(cause?.lastError)
  // The text ends in the error, which may be too long for a headline.
  const lastError = (blockedBy ?? cause)?.lastError
  const error = lastError && wait.text.endsWith(`: ${lastError}`) ? lastError : undefined
  const headline = error ? wait.text.slice(0, -`: ${error}`.length) : wait.text
  return (
    <Notice tone={stuck ? 'bad' : troubled ? 'warn' : 'info'} title={`Waiting for ${headline}`}>
      {error && <ErrorText>{error}</ErrorText>}
      <div className="row spread">
        <p>
          {blockedBy && (foreign ? `In the way, from another ${correlated}: ` : 'In the way: ')}
          <Link href={messageUrl({ database, table, messageId })}>{visible(type || messageId)}</Link> in{' '}
          {placeName(database, table)} {cause && <StatusBadge status={cause.status} />}
          {wait.until && (
            <>
              {' '}
              {wait.kind === 'unknown_type' ? 'parked' : 'due'} <RelativeTime at={wait.until} />
            </>
          )}
        </p>
        <div className="row">
          {cause && <EditButton database={database} message={cause} warning={warning} />}
          {cause && 'fuse' in cause && cause.fuse?.blown && <Link href="/">See its fuse</Link>}
          {wait.kind === 'paused' && subscription ? (
            <PauseButton database={database} name={subscription} paused />
          ) : wait.kind === 'resend' || wait.kind === 'subscriber' ? (
            <Link href="/">See its subscribers</Link>
          ) : (
            cause && (
              <ActionButtons
                database={database}
                table={table}
                filter={{ positions: [cause.position] }}
                actions={cause.allowed}
                warning={warning}
              />
            )
          )}
        </div>
      </div>
    </Notice>
  )
}
