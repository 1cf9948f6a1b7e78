import type { DetailOf, Failure, Table } from '@tandem/outbox/admin'
import { Route, SearchX } from 'lucide-react'
import { Fragment, type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import { ActionButtons, EditButton, RevealButton } from '../actions/buttons.tsx'
import { messagePath, useApi } from '../api.ts'
import { ActionTable } from '../components/action-table.tsx'
import { AppLinks } from '../components/app-links.tsx'
import { Badge, StatusBadge } from '../components/badge.tsx'
import { type AdvisedTrace, EndingNotice } from '../components/ending.tsx'
import { Card, PageHeader } from '../components/layout.tsx'
import { NextStep } from '../components/message-table.tsx'
import { Empty, Loaded, Notice } from '../components/states.tsx'
import { ErrorText, Id, TextBlock, Time } from '../components/text.tsx'
import { placeName, spelt, visible } from '../format.ts'
import { useDatabase } from '../setup.ts'
import { tableUrl, traceUrl, useUrlQuery } from '../urls.ts'

interface Props {
  database: string
  table: Table
  message: DetailOf[Table]
}

export function MessagePage({ table }: { table: Table }) {
  const database = useDatabase()
  const { id = '' } = useUrlQuery()
  const answer = useApi<DetailOf[Table][]>(messagePath(database, table, id))
  if (answer?.ok === false && answer.status === 404) {
    return (
      <Empty icon={SearchX} title={`There is no such message in ${placeName(database, table)}`}>
        It may have passed its retention. <Link href={traceUrl(id)}>Look for it everywhere</Link>
      </Empty>
    )
  }
  return (
    <Loaded answer={answer} what={placeName(database, table)}>
      {(messages) =>
        messages.map((message) => (
          <Message key={`${database} ${table} ${message.position}`} {...{ database, table, message }} />
        ))
      }
    </Loaded>
  )
}

const editionOf = (row: DetailOf[Table]) =>
  [row.messageId, row.erasedAt, 'revision' in row && row.revision].join()

function Message({ database, table, message }: Props) {
  const [revealed, setRevealed] = useState<DetailOf[Table]>()
  // The page goes on refreshing, so what was revealed counts only until the message is edited or erased.
  const contents = revealed && editionOf(revealed) === editionOf(message) ? revealed : message
  const troubled = message.status === 'parked' || (message.status === 'pending' && message.lastError !== null)
  return (
    <>
      <PageHeader
        title={message.type || 'Unreadable message'}
        about={
          <>
            <StatusBadge status={message.status} /> in{' '}
            <Link href={tableUrl(database, table)}>{placeName(database, table)}</Link>.{' '}
            <NextStep database={database} row={message} />
          </>
        }
      >
        <AppLinks message={message} />
        <Link className="button" href={traceUrl(message.correlationId ?? message.messageId)}>
          <Route size={14} /> Timeline
        </Link>
        <RevealButton database={database} table={table} hiding={contents} show={setRevealed} />
        <EditButton database={database} message={message} />
        <ActionButtons
          database={database}
          table={table}
          filter={{ positions: [message.position] }}
          actions={message.allowed}
        />
      </PageHeader>
      {['compensated', 'discarded', 'expired', 'rolled_back'].includes(message.status) && (
        <Ended {...{ database, table, message }} />
      )}
      {message.lastError && (troubled || message.status === 'prepared') && (
        <Notice
          tone={message.status === 'parked' ? 'bad' : 'warn'}
          title="Latest error"
          aside={'fuse' in message && message.fuse?.blown && <Link href="/">See its fuse</Link>}
        >
          <ErrorText>{message.lastError}</ErrorText>
        </Notice>
      )}
      {message.erasedAt && (
        <Notice tone="info" title="Its payload, headers and errors have been erased">
          <Time at={message.erasedAt} />
        </Notice>
      )}
      <div className="with-aside">
        <div className="stack">
          <TextCard title="Payload" text={contents.payload} />
          {'original' in contents && <TextCard title="As sent, before any edit" text={contents.original} />}
          {'raw' in contents && (
            <TextCard
              title="Bytes as delivered"
              aside={!contents.rawIsUtf8 && 'Not UTF-8: \\xff stands for a byte, and \\\\ for a backslash'}
              text={contents.raw}
            />
          )}
          {Object.keys(message.headers).length > 0 && (
            <Card title="Headers">
              <dl className="facts padded">
                {Object.entries(contents.headers).map(([name, value]) => (
                  <Fragment key={name}>
                    <dt>{spelt(name)}</dt>
                    <dd>
                      <Id>{value}</Id>
                    </dd>
                  </Fragment>
                ))}
              </dl>
            </Card>
          )}
          {'failures' in message && <Attempts failures={message.failures} />}
        </div>
        <Card title="Details">
          <Facts database={database} table={table} message={message} />
        </Card>
      </div>
      {message.actions.length > 0 && (
        <Card title="Manual actions">
          <ActionTable actions={message.actions} />
        </Card>
      )}
    </>
  )
}

function TextCard({ title, aside, text }: { title: string; aside?: string | false; text: string | null }) {
  return (
    text !== null && (
      <Card title={title} aside={aside && <span className="muted">{aside}</span>}>
        <div className="padded">
          <TextBlock>{text}</TextBlock>
        </div>
      </Card>
    )
  )
}

function Ended({ database, table, message }: Props) {
  const answer = useApi<AdvisedTrace>(traceUrl(message.messageId))
  const subscription = 'subscription' in message ? message.subscription : null
  const ending =
    answer?.ok &&
    answer.data.endings.find(
      (one) =>
        one.messageId === message.messageId &&
        one.database === database &&
        one.table === table &&
        one.subscription === subscription,
    )
  return ending && <EndingNotice ending={ending} />
}

function Facts({ database, table, message }: Props) {
  const code = (text: string | null) => text && <Id>{text}</Id>
  const time = (at: string | null) => at && <Time at={at} />
  const link = (text: string | null, urlOf: (text: string) => string) =>
    text && <Link href={urlOf(text)}>{code(text)}</Link>
  const facts: Record<string, ReactNode> = {
    'Message id': code(message.messageId),
    Version: message.version > 1 ? message.version : null,
    Key: link(message.key, (key) => tableUrl(database, table, { key })),
    Subject: code(message.subject),
    Correlation: link(message.correlationId, traceUrl),
    'Caused by': link(message.causationId, traceUrl),
    [table === 'inbox' ? 'Received' : 'Created']: time(message.createdAt),
    ...('publishedAt' in message && { Published: time(message.publishedAt), Attempts: message.attempts }),
    ...('failures' in message && {
      Finished: time(message.finishedAt),
      Attempts: message.attempts,
      Subscription: message.subscription,
      Source: code(message.source),
    }),
    ...('checks' in message && {
      'Deliver at': time(message.deliverAt),
      'Replace key': code(message.replaceKey),
      Decided: time(message.decidedAt),
      Checks: message.checks,
    }),
    Position: message.position,
    Traceparent: code(message.traceparent),
  }
  return (
    <dl className="facts padded">
      {Object.entries(facts)
        .filter(([, value]) => value !== null && value !== '')
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  )
}

function Attempts({ failures }: { failures: Failure[] }) {
  return (
    <Card title="Failed attempts" aside={failures.length > 1 && <span className="muted">newest first</span>}>
      {failures.length === 0 && <p className="padded muted">None has failed.</p>}
      <ol className="entries">
        {failures.toReversed().map(({ attempt, kind, error, stack, failedAt }) => (
          <li key={`${failedAt} ${attempt} ${kind}`}>
            <div className="row spread">
              <span className="row">
                <strong>Attempt {attempt}</strong> <Badge tone="bad">{kind}</Badge>
              </span>
              <span className="muted">
                <Time at={failedAt} />
              </span>
            </div>
            <pre className="error-text">{visible(error)}</pre>
            {stack && (
              <details>
                <summary>Stack</summary>
                <TextBlock>{stack}</TextBlock>
              </details>
            )}
          </li>
        ))}
      </ol>
    </Card>
  )
}
