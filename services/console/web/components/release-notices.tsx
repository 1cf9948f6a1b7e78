import type { Overview } from '@tandem/outbox/admin'
import { Link } from 'wouter'
import { FuseButtons } from '../actions/buttons.tsx'
import { formatNumber, plural, typeAndVersion, visible } from '../format.ts'
import { tableUrl } from '../urls.ts'
import { Notice } from './states.tsx'
import { RelativeTime } from './text.tsx'

/** Blown fuses, and messages that no live process knows. */
export function ReleaseNotices({ overview: { database, fuses, unknown } }: { overview: Overview }) {
  const wait = (count: number) => `${plural(count, 'message')} ${count === 1 ? 'waits' : 'wait'}`
  return (
    <>
      {fuses.map((fuse) => (
        <Notice
          key={fuse.id}
          tone="bad"
          title={`Fuse ${fuse.id} in ${database} is blown: ${fuse.subscription} fails on ${fuse.type}`}
          aside={
            <div className="row">
              <FuseButtons database={database} fuse={fuse.id} />
            </div>
          }
        >
          <p>
            It blew <RelativeTime at={fuse.blownAt} />, and{' '}
            <Link href={tableUrl(database, 'inbox', { fuse: fuse.id })}>
              {wait(fuse.waiting)} for it
              {fuse.behind > 0 && `, with ${formatNumber(fuse.behind)} more behind`}
            </Link>
            . It closes by itself once the handler works.
          </p>
          <dl className="facts">
            <dt>Cause</dt>
            <dd>
              <code>{visible(fuse.cause)}</code>
            </dd>
            <dt>Latest error</dt>
            <dd className="error-text">
              <code>{visible(fuse.lastError)}</code>
            </dd>
          </dl>
        </Notice>
      ))}
      {unknown.map((kind) => (
        <Notice
          key={`${kind.subscription} ${kind.version} ${kind.type}`}
          tone="warn"
          title={`No live process of ${kind.subscription} in ${database} knows ${typeAndVersion(kind)}`}
          aside={
            <Link
              href={tableUrl(database, 'inbox', {
                status: 'pending',
                subscription: kind.subscription,
                type: kind.type,
              })}
            >
              List its type
            </Link>
          }
        >
          <p>
            {wait(kind.waiting)} for one to start.{' '}
            {kind.parksAt && (
              <>
                Otherwise the first is parked <RelativeTime at={kind.parksAt} />.
              </>
            )}
          </p>
        </Notice>
      ))}
    </>
  )
}
