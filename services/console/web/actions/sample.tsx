import type { ActionOf, Sampled, Table } from '@tandem/outbox/admin'
import { StatusBadge } from '../components/badge.tsx'
import { Notice } from '../components/states.tsx'
import { ErrorText, Id } from '../components/text.tsx'
import { capitalize, formatNumber, visible } from '../format.ts'
import { useConsequences, useCorrelated } from '../setup.ts'

/** The messages that an action is about to change: the oldest few of `count`. */
export function Sample({ sample, count }: { sample: Sampled[]; count: number }) {
  const correlated = capitalize(useCorrelated())
  return (
    sample.length > 0 && (
      <ul className="entries sample" aria-label="Messages to be changed">
        {sample.map(({ messageId, type, key, correlationId, status, lastError }, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: one message may be here for two subscriptions
          <li key={at}>
            <p>
              <strong>{visible(type) || 'unreadable'}</strong> <StatusBadge status={status} />{' '}
              {key !== null && (
                <>
                  key <Id>{key}</Id>
                </>
              )}
            </p>
            <p>
              {correlationId === null ? 'Message' : correlated} <Id>{correlationId ?? messageId}</Id>
            </p>
            {lastError && <ErrorText>{lastError}</ErrorText>}
          </li>
        ))}
        {count > sample.length && <li className="muted">and {formatNumber(count - sample.length)} more</li>}
      </ul>
    )
  )
}

export function Consequences({ action, types }: { action: ActionOf<Table>; types: string[] }) {
  return useConsequences(action, types).map(({ type, effect }) => (
    <Notice key={type} tone="warn" title={types.length > 1 ? `For each ${type}: ${effect}` : effect} />
  ))
}
