import type { Page } from '@tandem/outbox/admin'
import { useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import { useLocation } from 'wouter'
import { type Answer, request } from './api.ts'
import { refreshUnless } from './hold-still.ts'
import { type Query, useUrlQuery, withQuery } from './urls.ts'

/** Puts a cursor in the URL, or with null takes it out. */
export function useTurnPage() {
  const [path, navigate] = useLocation()
  const query = useUrlQuery()
  return (cursor: string | null, options?: Parameters<typeof navigate>[1]) =>
    navigate(withQuery(path, { ...query, cursor: cursor ?? undefined }), options)
}

/**
 * The page of a list at the URL's cursor. While `turning`, it is still the page before, so that the pager stays
 * where it is and keeps the focus.
 */
export function usePage<Data extends Page<unknown> & { unreachable?: unknown[] }>(
  path: string,
  query: Query,
  still = false,
): { answer: Answer<Data> | undefined; turning: boolean } {
  const asked = useUrlQuery().cursor
  const list = withQuery(path, query)
  const start = `${list} ${asked}`
  const [skipped, setSkipped] = useState<{ start: string; to: string }>()
  const cursor = skipped?.start === start ? skipped.to : asked
  const { data: answer, isPlaceholderData: turning } = useQuery({
    queryKey: [list, cursor],
    queryFn: () => request<Data>(withQuery(path, { ...query, cursor })),
    placeholderData: (before, itsQuery) =>
      itsQuery?.queryKey[0] === list && before?.ok && before.data.items.length > 0 ? before : undefined,
    ...refreshUnless(still),
  })
  const empty = answer?.ok && answer.data.items.length === 0 ? answer.data : undefined

  // Each answer reads only a stretch of the table, so an empty one is not yet "no match".
  if (empty?.nextCursor) setSkipped({ start, to: empty.nextCursor })

  const pastTheEnd = Boolean(asked && empty && !empty.nextCursor && !empty.unreachable?.length)
  const turnPage = useTurnPage()
  useEffect(() => {
    if (pastTheEnd) turnPage(null, { replace: true, state: { pastTheEnd } })
  })
  return { answer: pastTheEnd ? undefined : answer, turning }
}
