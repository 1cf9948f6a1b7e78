import { useQuery } from '@tanstack/react-query'
import { type FocusEvent, useState } from 'react'
import { apiQuery, REFRESH_MS } from './api.ts'

/** Rows must not move under the pointer or the keyboard. Spread `watch` on the element that holds them. */
export function useHoldStill() {
  const [pointing, setPointing] = useState(false)
  const [focused, setFocused] = useState(false)
  const watch = {
    onFocus: ({ target }: FocusEvent) => setFocused(target.matches(':focus-visible')),
    onBlur: () => setFocused(false),
    onPointerMove: () => setPointing(true),
    onPointerLeave: () => setPointing(false),
  }
  return { still: pointing || focused, watch }
}

export const refreshUnless = (still: boolean) =>
  ({ refetchInterval: !still && REFRESH_MS, refetchOnWindowFocus: !still }) as const

/** Like `useApi`, but not refreshed while `still`. */
export const useStillApi = <Data>(path: string, still: boolean) =>
  useQuery({ ...apiQuery<Data>(path), ...refreshUnless(still) }).data
