import type { EventDefinition, EventList, ListedEvent } from '@tandem/outbox/admin'
import { Shapes } from 'lucide-react'
import type { ReactNode } from 'react'
import { useApi } from '../api.ts'
import { Badge } from '../components/badge.tsx'
import { DataTable, PageHeader } from '../components/layout.tsx'
import { Empty, Loaded, Unreadable } from '../components/states.tsx'
import { Id, RelativeTime, TextBlock } from '../components/text.tsx'
import { visible } from '../format.ts'

export function EventsPage() {
  return (
    <>
      <PageHeader title="Events" about="Who sends and who takes each type, as their processes define it." />
      <Loaded answer={useApi<EventList>('/events')} what="the events">
        {({ events, unreachable }) => (
          <>
            {unreachable.map(({ database, error }) => (
              <Unreadable
                key={database}
                what={`the ${database} database, so its events are missing`}
                error={error}
              />
            ))}
            {events.length > 0 && (
              <section className="card events">
                <DataTable headings={['Type', 'Sent by', 'Taken by']}>
                  {events.map((event) => (
                    <EventRow key={event.type} {...event} />
                  ))}
                </DataTable>
              </section>
            )}
            {events.length + unreachable.length === 0 && (
              <Empty icon={Shapes} title="No event has been recorded">
                A type appears when it is first sent, or when a subscription that takes it starts.
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </>
  )
}

function EventRow({ type, senders, subscribers }: ListedEvent) {
  const description = [...senders, ...subscribers].find((side) => side.description)?.description
  const newestSent = Math.max(...senders.map(({ version }) => version ?? 0))
  return (
    <tr>
      <td>
        <div>
          <Id>{type}</Id>
          {description && <p className="muted">{visible(description)}</p>}
        </div>
      </td>
      <td>
        <div>
          {senders.length === 0 && <span className="muted">Not sent from these databases</span>}
          {senders.map((sender) => (
            <Side key={sender.database} name={sender.source} definition={sender}>
              {sender.sentAt && (
                <span className="muted">
                  last <RelativeTime at={sender.sentAt} />
                </span>
              )}
            </Side>
          ))}
        </div>
      </td>
      <td>
        <div>
          {subscribers.length === 0 && <span className="muted">Nobody</span>}
          {subscribers.map((subscriber) => (
            <Side key={JSON.stringify(subscriber)} name={subscriber.subscription} definition={subscriber}>
              {(subscriber.version ?? Infinity) < newestSent && <Badge tone="warn">behind the sender</Badge>}
              {subscriber.database !== null && !subscriber.running && <Badge tone="warn">not running</Badge>}
            </Side>
          ))}
        </div>
      </td>
    </tr>
  )
}

function Side({
  name,
  definition,
  children,
}: {
  name: string
  definition: EventDefinition
  children: ReactNode
}) {
  const { version, schema, whyNoSchema = '' } = definition
  return (
    <div className="side">
      <div className="row">
        <strong>{visible(name)}</strong>
        {version !== null && <Badge>version {version}</Badge>}
        {children}
      </div>
      {schema === null ? (
        <p className="muted">No schema. {visible(whyNoSchema)}</p>
      ) : (
        <details>
          <summary>Schema</summary>
          <TextBlock>{JSON.stringify(schema, null, 2)}</TextBlock>
        </details>
      )}
    </div>
  )
}
