import { ChevronRight, ChevronsLeft } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHistoryState } from 'wouter/use-browser-location'
import { useTurnPage } from '../paging.ts'
import { useUrlQuery } from '../urls.ts'

/**
 * One page of a list. The buttons stand before the rows, where the keyboard finds them first, and stay in view.
 * Cursors lead one way: the browser's Back button leads to the page before.
 */
export function Paged(props: {
  label: string
  nextCursor: string | null
  turning: boolean
  toolbar: ReactNode
  children: ReactNode
}) {
  const { nextCursor, turning } = props
  const { cursor } = useUrlQuery()
  const turnPage = useTurnPage()
  const pastTheEnd = useHistoryState<{ pastTheEnd?: true } | null>()?.pastTheEnd
  // A button that is `disabled` would drop the focus.
  const leadingTo = (target: string | null, possible: boolean) => ({
    className: 'button',
    'aria-disabled': !possible,
    onClick() {
      if (!possible || turning) return
      turnPage(target)
      scrollTo(0, 0)
    },
  })
  return (
    <section className="card" aria-label={props.label} aria-busy={turning}>
      <header className="row spread toolbar">
        <div className="row">{props.toolbar}</div>
        <nav className="row" aria-label="Pages">
          {pastTheEnd && <span className="muted">Nothing older was left, so this is the newest page.</span>}
          <button type="button" {...leadingTo(null, Boolean(cursor))}>
            <ChevronsLeft size={14} /> Newest
          </button>
          <button type="button" {...leadingTo(nextCursor, Boolean(nextCursor))}>
            Older <ChevronRight size={14} />
          </button>
        </nav>
      </header>
      {props.children}
    </section>
  )
}
