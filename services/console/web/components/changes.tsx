import type { Change } from '@tandem/outbox/admin'
import { visible } from '../format.ts'

/** What an edit changed, a field to a line. */
export function Changes({ changes }: { changes: Change[] }) {
  return (
    <ol className="changes" aria-label="Changes">
      {changes.map(({ path, before, after }) => (
        <li key={`${path} ${before} ${after}`}>
          {visible(path)}: {before === null ? 'absent' : <del>{visible(before)}</del>} →{' '}
          {after === null ? 'absent' : <ins>{visible(after)}</ins>}
        </li>
      ))}
    </ol>
  )
}
