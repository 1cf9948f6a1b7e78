// Whether a release's events fit those that running processes have recorded, for `tandem check`. It changes nothing.

import type { EventDefinition, EventList, ListedEvent } from '@tandem/outbox/admin'
import { compareSchemas } from './compare-schemas.ts'

export type Released = EventDefinition & { type: string; version: number }

export interface Verdict {
  verdict: 'passes' | 'breaks' | 'cannot_judge'
  type: string | null
  /** The other side: one that takes the event, or one that sends it to this release. */
  subscriber?: string
  sender?: string
  field?: string
  text: string
}

type Finding = Pick<Verdict, 'verdict' | 'field' | 'text'>

const passes = (text: string): Finding[] => [{ verdict: 'passes', text }]
const cannotJudge = (text: string): Finding[] => [{ verdict: 'cannot_judge', text }]

/** With a `source`, an event that only others send is one that the release takes. Any other is one that it sends. */
export function judgeRelease(
  release: Released[],
  { events, unreachable }: EventList,
  source?: string,
): Verdict[] {
  const listed = new Map(events.map((event) => [event.type, event]))
  const isOwn = ({ senders }: ListedEvent) => senders.some((sender) => sender.source === source)
  const about = (subject: Omit<Verdict, keyof Finding>, found: Finding[]) =>
    found.map((one) => ({ ...subject, ...one }))

  const verdicts: Verdict[] = release.flatMap((ours) => {
    const { type } = ours
    const event = listed.get(type) ?? { type, senders: [], subscribers: [] }
    if (source !== undefined && event.senders.length > 0 && !isOwn(event)) {
      return event.senders.flatMap((sender) =>
        about({ type, sender: sender.source }, judgeTaking(sender, ours)),
      )
    }
    if (event.subscribers.length === 0) return about({ type }, passes('Nobody is known to take it'))
    return event.subscribers.flatMap((subscriber) =>
      about({ type, subscriber: subscriber.subscription }, judgeSending(ours, subscriber, event)),
    )
  })

  const defined = new Set(release.map(({ type }) => type))
  for (const { type, subscribers } of events.filter((event) => isOwn(event) && !defined.has(event.type))) {
    const found = cannotJudge(`${source} has sent it, and none of the modules defines it`)
    for (const { subscription } of subscribers)
      verdicts.push(...about({ type, subscriber: subscription }, found))
  }
  for (const { database } of unreachable) {
    verdicts.push(...about({ type: null }, cannotJudge(`The database ${database} could not be read`)))
  }
  // The wrong database, or the wrong module, must not pass for a release that breaks nobody.
  if (!release.some(({ type }) => listed.has(type))) {
    verdicts.push(...about({ type: null }, cannotJudge('None of these events has been recorded')))
  }
  return [...new Map(verdicts.map((one) => [JSON.stringify(one), one])).values()]
}

function judgeSending(ours: Released, subscriber: EventDefinition, { senders }: ListedEvent): Finding[] {
  if (subscriber.version === null || subscriber.version === ours.version) return compare(ours, subscriber)
  if (subscriber.version < ours.version)
    return passes(`Version ${ours.version} is new. Its messages wait until the subscriber knows it`)
  // Its upcast step has no schema. It was written for this version as it is sent today.
  const upcasts = `The subscriber upcasts from version ${ours.version}`
  const today = senders.find(({ version }) => version === ours.version)
  if (!today) return cannotJudge(`${upcasts}, of which no schema is recorded`)
  return compare(ours, today).map((found) =>
    found.verdict === 'breaks'
      ? { ...found, verdict: 'cannot_judge', text: `${upcasts}, in which ${found.text}` }
      : found,
  )
}

function judgeTaking(sender: EventDefinition, ours: Released): Finding[] {
  if (sender.version === null || sender.version === ours.version) return compare(sender, ours)
  if (sender.version < ours.version)
    return passes(`Version ${ours.version} is new. This release upcasts from ${sender.version}`)
  return [
    {
      verdict: 'breaks',
      text: `Version ${sender.version} is sent, and this release knows up to ${ours.version}`,
    },
  ]
}

function compare(sent: EventDefinition, read: EventDefinition): Finding[] {
  if (sent.schema === null) return cannotJudge(`The sender has no JSON Schema. ${sent.whyNoSchema ?? ''}`)
  if (read.schema === null) return cannotJudge(`The subscriber has no JSON Schema. ${read.whyNoSchema ?? ''}`)
  const differences = compareSchemas(sent.schema, read.schema)
  if (differences.length === 0) return passes(`Version ${sent.version} fits`)
  return differences.map(({ breaks, path, text }) => ({
    verdict: breaks ? 'breaks' : 'cannot_judge',
    field: `data${path}`,
    text: `data${path} ${text}`,
  }))
}
