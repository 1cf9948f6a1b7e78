import type { FollowedSaga } from '@tandem/outbox/admin'
import { Link } from 'wouter'
import { SagaButtons } from '../actions/buttons.tsx'
import { databasePath, useApi } from '../api.ts'
import { Card, DataTable, PageHeader } from '../components/layout.tsx'
import { SagaNotice, Steps } from '../components/sagas.tsx'
import { Loaded } from '../components/states.tsx'
import { Clipped, Id } from '../components/text.tsx'
import { MissingParts, Unapplied } from '../components/unapplied.tsx'
import { capitalize, formatDuration, visible } from '../format.ts'
import { useDatabase } from '../setup.ts'
import { traceUrl, useUrlQuery, withQuery } from '../urls.ts'

export function SagaPage() {
  const database = useDatabase()
  const { name = '', id = '' } = useUrlQuery()
  const answer = useApi<FollowedSaga>(withQuery(databasePath(database, 'saga'), { name, id }))
  return (
    <>
      <PageHeader title={`Saga ${name}`} about={<Id>{id}</Id>}>
        <Link className="button" href={traceUrl(id)}>
          Timeline
        </Link>
      </PageHeader>
      <Loaded answer={answer} what="the saga">
        {(saga) => (
          <>
            <SagaNotice saga={saga}>
              <SagaButtons database={database} saga={saga} />
            </SagaNotice>
            <MissingParts unreachable={saga.unreachable} />
            <Unapplied waitingFor={saga.waitingFor} endings={saga.endings} />
            <Card title="Steps">
              <Steps steps={saga.steps} />
            </Card>
            <Card title="What happened">
              <DataTable headings={['After', 'Event', 'Message']}>
                {saga.log.map(({ at, kind, text, messageId }) => (
                  <tr key={[at, kind, messageId, text].join()}>
                    <td className="muted" title={at}>
                      {formatDuration(Date.parse(at) - Date.parse(saga.startedAt))}
                    </td>
                    <td className="fill wrap">{visible(capitalize(text))}</td>
                    <td>
                      <Link href={traceUrl(messageId)}>
                        <Clipped id>{messageId}</Clipped>
                      </Link>
                    </td>
                  </tr>
                ))}
              </DataTable>
            </Card>
          </>
        )}
      </Loaded>
    </>
  )
}
