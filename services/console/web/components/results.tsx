import type { Count, Page, Table } from '@tandem/outbox/admin'
import { SearchX } from 'lucide-react'
import { useState } from 'react'
import { useMayAct } from '../access.ts'
import { ActionButtons } from '../actions/buttons.tsx'
import { countPath, databasePath } from '../api.ts'
import { capitalize, describeCount, formatNumber, placeName } from '../format.ts'
import { useHoldStill, useStillApi } from '../hold-still.ts'
import { usePage } from '../paging.ts'
import { type Selection, useSelection } from '../selection.ts'
import { useSetup } from '../setup.ts'
import type { Query } from '../urls.ts'
import { MessageTable, type Row } from './message-table.tsx'
import { Paged } from './pager.tsx'
import { Empty, Loaded } from './states.tsx'

interface Props {
  database: string
  table: Table
  filter: Query
}

/** A page of the messages that match. */
export function Results(props: Props) {
  const { database, table, filter } = props
  const mayAct = useMayAct(database)
  const selection = useSelection()
  const hold = useHoldStill()
  const [hasRows, setHasRows] = useState(false)
  const still = (hold.still && hasRows) || !selection.empty
  const { answer, turning } = usePage<Page<Row>>(databasePath(database, table), filter, still)
  const counted = useStillApi<Count>(countPath(database, table, filter), still)
  const filtered = Object.keys(filter).length > 0

  if (answer?.ok && answer.data.items.length > 0 !== hasRows) setHasRows(!hasRows)

  return (
    <Loaded answer={answer} what={placeName(database, table)}>
      {({ items, nextCursor }) => {
        const total = counted?.ok && { ...counted.data, count: Math.max(counted.data.count, items.length) }
        const toolbar = (
          <>
            <span className="muted">
              {total && `${capitalize(describeCount(total, 'message'))}, newest first`}
            </span>
            {mayAct && <SelectionActions {...props} selection={selection} />}
          </>
        )
        return (
          <Paged label="Messages" {...{ nextCursor, turning, toolbar }}>
            <div {...hold.watch}>
              {items.length > 0 ? (
                <MessageTable
                  database={database}
                  table={table}
                  rows={items}
                  selection={mayAct ? selection : undefined}
                />
              ) : (
                <Empty
                  icon={SearchX}
                  title={filtered ? 'No message matches' : `Nothing in ${placeName(database, table)}`}
                >
                  {filtered
                    ? 'Ids, keys and types must match in full.'
                    : 'Messages appear here as they are written.'}
                </Empty>
              )}
            </div>
          </Paged>
        )
      }}
    </Loaded>
  )
}

/** The buttons act on what is ticked, and on nothing else. */
function SelectionActions({ database, table, filter, selection }: Props & { selection: Selection }) {
  const { actions } = useSetup()
  const { all, positions, empty, tickAll } = selection
  const count = formatNumber(positions.length)
  return (
    <>
      {Object.keys(filter).length > 0 && (
        <label className="row">
          <input type="checkbox" checked={all} onChange={({ target }) => tickAll(target.checked)} />
          Select all that match
        </label>
      )}
      <ActionButtons
        database={database}
        table={table}
        filter={all ? { ...filter, ...(positions.length > 0 && { except: positions }) } : { positions }}
        actions={actions[table]}
        disabled={empty}
        onDone={() => tickAll(false)}
      />
      {!empty && (
        <strong>
          {all
            ? `All pages selected${positions.length > 0 ? `, but for ${count}` : ''}`
            : `${count} selected`}
        </strong>
      )}
    </>
  )
}
