// The relay's rules for what it sends the first time.

import { START, type StreamPlace, writeLinks } from './link.ts'
import { openTypes, type Route } from './routes.ts'

/** What the database holds. `head` is the highest number in its log. */
export interface Stored {
  epoch: number
  head: number
}

export interface Numbered<Row> {
  n: number
  row: Row
  answer?: 'confirmed' | 'refused'
}

export interface Mark<Row> {
  run: Numbered<Row>[]
  /** The last of the run that was confirmed, for each subscription that takes any. */
  last: [subscription: string, StreamPlace][]
}

/** Numbers one epoch's publishes, and links each to the one before it for every subscription that takes it. */
export class Sequencer<Row extends { type: string }> {
  readonly epoch: number
  /** The highest number in the log. */
  marked: number
  /** The highest number given. */
  n: number
  /** Those between the two, in order. */
  readonly unmarked: Numbered<Row>[] = []
  readonly #last = new Map<string, StreamPlace>()
  readonly #takers = new Map<string, string[]>()

  constructor(
    readonly stream: string,
    { epoch, head }: Stored,
    subscribers: { name: string; routes: Route[]; last: StreamPlace | null }[],
  ) {
    this.epoch = epoch
    this.marked = head
    this.n = head
    for (const { name, routes, last } of subscribers) {
      this.#last.set(name, last ?? { epoch: START, n: head })
      for (const type of openTypes(routes)) this.#takers.set(type, [...this.takersOf(type), name])
    }
  }

  takersOf(type: string): string[] {
    return this.#takers.get(type) ?? []
  }

  lastFor(subscription: string): StreamPlace {
    return this.#last.get(subscription) ?? { epoch: START, n: this.n }
  }

  /** Publish at once: the queues must get the numbers in order. */
  number(row: Row): { sent: Numbered<Row>; links: string } {
    const place = { epoch: this.epoch, n: ++this.n }
    const afters = this.takersOf(row.type).map((name): [string, StreamPlace] => [name, this.lastFor(name)])
    for (const [name] of afters) this.#last.set(name, place)
    const sent = { n: place.n, row }
    this.unmarked.push(sent)
    return { sent, links: writeLinks(this.stream, place, afters) }
  }

  /** The link of a marker. It shows a loss at the tail, which no later message would. */
  marker(subscription: string): string {
    return writeLinks(this.stream, this, [[subscription, this.lastFor(subscription)]])
  }

  /** What can go into the log now. It stops at a publish that has no answer yet, which may still be refused. */
  nextMark(): Mark<Row> {
    const open = this.unmarked.findIndex((sent) => sent.answer === undefined)
    const run = this.unmarked.slice(0, open < 0 ? undefined : open)
    const last = new Map<string, StreamPlace>()
    for (const { n, row, answer } of run) {
      if (answer !== 'confirmed') continue
      for (const name of this.takersOf(row.type)) last.set(name, { epoch: this.epoch, n })
    }
    return { run, last: [...last] }
  }

  recorded({ run }: Mark<Row>): void {
    this.marked += run.length
    this.unmarked.splice(0, run.length)
  }

  /** Check it after reading the outbox: another epoch's marks take rows out that this sequencer has never linked. */
  isCurrent(stored: Pick<Stored, 'epoch'>): boolean {
    return stored.epoch === this.epoch
  }

  /** Check it to write or read the log: marks commit asynchronously, so a crash can take the latest back. */
  matchesLog(stored: Stored): boolean {
    return this.isCurrent(stored) && stored.head === this.marked
  }
}
