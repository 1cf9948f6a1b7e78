import { useState } from 'react'

/** The rows that are ticked, on any page: those at `positions`, or with `all` every match but those. */
export function useSelection() {
  const [{ all, positions }, setState] = useState({ all: false, positions: [] as string[] })
  return {
    all,
    positions,
    empty: !all && positions.length === 0,
    has: (position: string) => all !== positions.includes(position),
    tick(rows: string[], ticked: boolean) {
      const others = positions.filter((position) => !rows.includes(position))
      setState({ all, positions: ticked === all ? others : [...others, ...rows] })
    },
    tickAll: (ticked: boolean) => setState({ all: ticked, positions: [] }),
  }
}

export type Selection = ReturnType<typeof useSelection>
