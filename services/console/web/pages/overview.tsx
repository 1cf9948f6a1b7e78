import type { Overview, Process, Step } from '@tandem/outbox/admin'
import { PowerOff } from 'lucide-react'
import { useMemo } from 'react'
import { Link } from 'wouter'
import { ParkedNotice, ProcessNotices, WaitingNotices } from '../components/backlog-notices.tsx'
import { Badge } from '../components/badge.tsx'
import { BrokerNotices } from '../components/broker-notices.tsx'
import { Chart, type Line } from '../components/chart.tsx'
import { Flow } from '../components/flow.tsx'
import { Card, DatabaseTabs, DataTable, PageHeader } from '../components/layout.tsx'
import { ReadModels, RebuildNotices } from '../components/read-models.tsx'
import { ReleaseNotices } from '../components/release-notices.tsx'
import { StuckSagas } from '../components/sagas.tsx'
import { Empty, Loaded } from '../components/states.tsx'
import { StreamNotices, Subscribers } from '../components/subscribers.tsx'
import { RelativeTime } from '../components/text.tsx'
import { formatDuration, formatNumber, visible } from '../format.ts'
import { type SampledOverview, useOverviews } from '../overviews.ts'
import { useDatabase } from '../setup.ts'
import { tableUrl, withQuery } from '../urls.ts'

export function OverviewPage() {
  const { all, reachable } = useOverviews()
  // With more than two databases, the charts are those of one at a time.
  const tabbed = all.length > 2
  const chosen = useDatabase()
  return (
    <>
      <PageHeader title="Overview" about="Each hop of the flow, now. Rates are those of the last minute." />
      {all.map(({ database, answer }) => (
        <Loaded key={database} answer={answer} what={`the ${database} database`}>
          {() => null}
        </Loaded>
      ))}
      {reachable.map((overview) => (
        <ProcessNotices key={overview.database} overview={overview} />
      ))}
      <BrokerNotices overviews={reachable} />
      {reachable.map((overview) => (
        <ReleaseNotices key={overview.database} overview={overview} />
      ))}
      <RebuildNotices overviews={reachable} />
      <ParkedNotice overviews={reachable} />
      {reachable.map((overview) => (
        <StuckSagas key={overview.database} overview={overview} />
      ))}
      {reachable.map((overview) => (
        <WaitingNotices key={overview.database} overview={overview} />
      ))}
      {reachable.map((overview) => (
        <StreamNotices key={overview.database} overview={overview} />
      ))}
      <Flow overviews={reachable} />
      <Subscribers overviews={reachable} />
      <ReadModels overviews={reachable} />
      {tabbed && (
        <div>
          <DatabaseTabs urlOf={(database) => withQuery('/', { database })} />
        </div>
      )}
      {reachable
        .filter(({ database }) => !tabbed || database === chosen)
        .map((overview) => (
          <Charts key={overview.database} overview={overview} />
        ))}
      {reachable.length > 0 && <Processes overviews={reachable} />}
    </>
  )
}

const backlogLines: Line<SampledOverview['samples'][number]>[] = [
  { label: 'Outbox', color: '--accent', value: (sample) => sample.outbox },
  { label: 'Inbox', color: '--good', value: (sample) => sample.inbox },
  { label: 'Parked', color: '--bad', dashed: true, value: (sample) => sample.parked },
]

function Charts({ overview }: { overview: SampledOverview }) {
  const { database, series, samples, stepMs } = overview
  const { prepared, scheduled, parked } = overview.backlog.held
  const lines = useMemo<Record<'rate' | 'failures', Line<Step>[]>>(
    () => ({
      rate: [
        { label: 'Published', color: '--accent', value: (step) => (step.published * 1000) / stepMs },
        { label: 'Applied', color: '--good', dashed: true, value: (step) => (step.applied * 1000) / stepMs },
      ],
      failures: [
        { label: 'Failed runs', color: '--bad', value: (step) => step.failed },
        { label: 'Compensated', color: '--warn', value: (step) => step.compensated },
      ],
    }),
    [stepMs],
  )
  return (
    <Card
      title={`The ${database} database`}
      aside={
        <Link className="plain muted" href={tableUrl(database, 'held')}>
          Held: {formatNumber(prepared)} prepared, {formatNumber(scheduled)} scheduled, {formatNumber(parked)}{' '}
          parked
        </Link>
      }
    >
      <div className="columns padded">
        <Chart title="Rate" unit="per second" points={series} lines={lines.rate} />
        <Chart
          title="Failures"
          unit={`per ${formatDuration(stepMs)}`}
          points={series}
          lines={lines.failures}
        />
        <Chart title="Backlog" unit="since you opened the console" points={samples} lines={backlogLines} />
      </div>
    </Card>
  )
}

function Processes({ overviews }: { overviews: Overview[] }) {
  const processes = overviews.flatMap(({ database, processes }) =>
    processes.map((process) => ({ database, ...process })),
  )
  return (
    <Card title="Live processes">
      {processes.length === 0 ? (
        <Empty
          icon={PowerOff}
          title={`No relay or worker is running on ${overviews.map(({ database }) => database).join(' or ')}`}
        >
          Messages wait safely in their tables until one starts.
        </Empty>
      ) : (
        <DataTable
          headings={['Database', 'Role', 'State', 'Works on', 'Host', 'Pid', 'Started', 'Heard from']}
        >
          {processes.map((process) => (
            <tr key={`${process.database} ${process.id}`}>
              <td>{process.database}</td>
              <td>{process.role}</td>
              <td>
                <ProcessState {...process} />
              </td>
              <td className="fill">
                {process.role === 'relay'
                  ? 'outbox'
                  : [
                      ...process.subscriptions,
                      ...process.checkBacks.map((type) => `check-backs of ${type}`),
                    ].join(', ')}
              </td>
              <td>{visible(process.host)}</td>
              <td>{process.pid}</td>
              <td className="muted">
                <RelativeTime at={process.startedAt} />
              </td>
              <td className="muted">
                <RelativeTime at={process.seenAt} />
              </td>
            </tr>
          ))}
        </DataTable>
      )}
    </Card>
  )
}

function ProcessState({ role, broker, active, subscriptions }: Process) {
  if (!broker && (role === 'relay' || subscriptions.length > 0)) return <Badge tone="bad">no broker</Badge>
  return role === 'relay' && !active ? <Badge>standing by</Badge> : <Badge tone="good">active</Badge>
}
