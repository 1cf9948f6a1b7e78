/** One figure of one case. */
export type Source = readonly [caseName: string, figure: string]

export interface Row {
  name: string
  title: string
  unit: string
  tandem: Source
  /** What Tandem's figure is divided by. With several, the one hardest to beat. With none, the target is absolute. */
  against: Source[]
  againstTitle: string
  /** None against a limit that no library can reach. */
  target?: { atLeast: number } | { atMost: number }
}

const rate = (caseName: string): Source => [caseName, 'rate']
const thePeer = (work: string, figure = 'rate') => ({
  against: [
    [`${work}.peer-best`, figure],
    [`${work}.peer-default`, figure],
  ] satisfies Source[],
  againstTitle: 'the peer',
})

function throughput(
  name: string,
  title: string,
  atLeast: number | undefined,
  other: Pick<Row, 'against' | 'againstTitle'>,
  work = name,
): Row {
  return {
    name,
    title,
    unit: '/s',
    tandem: rate(`${work}.tandem`),
    ...other,
    ...(atLeast && { target: { atLeast } }),
  }
}

function latency(name: string, title: string, atMost: number): Row[] {
  return ['p50', 'p99'].map((share) => ({
    name,
    title: `${title}, ${share}`,
    unit: ' ms',
    tandem: [`${name}.tandem`, `${share}Ms`],
    ...thePeer('latency', `${share}Ms`),
    target: { atMost },
  }))
}

/** A figure that is compared with nothing. */
const bound = (name: string, title: string, figure: string, unit: string, atMost?: number): Row => ({
  name,
  title,
  unit,
  tandem: [`${name}.tandem`, figure],
  against: [],
  againstTitle: '',
  ...(atMost && { target: { atMost } }),
})

const under = (againstTitle: string, caseName: string) => ({ against: [rate(caseName)], againstTitle })

export const ROWS: Row[] = [
  throughput('relay', 'Relay, 100,000 messages over 1,000 keys', 12, thePeer('relay')),
  throughput(
    'relay-share',
    'Relay, share of the broker’s limit',
    0.8,
    under('no database', 'relay.no-database'),
    'relay',
  ),
  throughput('relay-by-hand', 'Relay, beside a plain loop', 1, under('by hand', 'relay.by-hand'), 'relay'),
  throughput('enqueue', 'A transaction with one enqueue', 0.8, under('a plain INSERT', 'enqueue.by-hand')),
  throughput(
    'enqueue-own-id',
    'The same, with the caller’s id',
    0.65,
    under('a plain INSERT', 'enqueue.by-hand'),
  ),
  throughput('inbox', 'Inbox, batch handler', 8, thePeer('inbox')),
  throughput('inbox-shared', 'Inbox, plain handler with shared commits', 1.2, thePeer('inbox')),
  ...Object.entries({
    'by-hand': 'by hand',
    'pg-boss': 'pg-boss',
    graphile: 'Graphile Worker',
    'graphile-ordered': 'Graphile, in order',
    dbos: 'DBOS',
    bare: 'bare, a commit each',
    'bare-shared': 'bare, 50 to a commit',
  }).map(([side, title]) =>
    throughput(
      'inbox-rivals',
      'The same',
      side.startsWith('bare') ? undefined : 2,
      under(title, `inbox.${side}`),
      'inbox-shared',
    ),
  ),
  throughput('inbox-single', 'Inbox, plain handler with default options', 1.5, thePeer('inbox')),
  throughput('inbox-single', 'The same', 1, under('by hand', 'inbox.by-hand')),
  throughput(
    'inbox-key-each',
    'The same, with a key for each message',
    1,
    under('by hand', 'inbox-key-each.by-hand'),
  ),
  throughput('post', 'POST /orders, 64 connections', 3, under('plain Prisma', 'post.prisma')),
  throughput('loop', 'Whole loop, sustained', 10, thePeer('loop')),
  throughput('saga', 'Sagas of three steps', 0.9, under('by hand', 'saga.by-hand')),
  ...latency('latency', 'Commit to applied at 50/s', 0.8),
  ...latency('latency-services', 'The same, Tandem with its Prisma services', 1.2),
  {
    name: 'one-order',
    title: 'One order, POST to completed',
    unit: ' ms',
    tandem: ['one-order.tandem', 'completedMs'],
    against: [['one-order.tandem', 'postMs']],
    againstTitle: 'the POST alone',
    target: { atMost: 12 },
  },
  ...Object.entries({ relay: 'Relay', inbox: 'Inbox' }).flatMap(([work, title]) => {
    const base = under('its base rate', `${work}.tandem`)
    return [
      throughput(`${work}-one-key`, `${title}, one key`, 1, thePeer(`${work}-one-key`)),
      throughput(`${work}-10x`, `${title}, 10 times the backlog`, 0.8, base),
      throughput(`${work}-kept`, `${title}, 1,000,000 finished rows kept`, 0.8, base),
      throughput(`${work}-stuck`, `${title}, 100,000 behind a stuck key`, work === 'relay' ? 0.9 : 0.8, base),
    ]
  }),
  throughput(
    'inbox-one-key-shared',
    'Inbox, one key, with shared commits',
    5,
    under('a commit each', 'inbox-one-key.tandem'),
  ),
  throughput(
    'one-key-stored',
    'One key, pipelined, from outbox to inbox',
    5,
    under('the relay alone, not pipelined', 'relay-one-key.tandem'),
  ),
  throughput(
    'one-key',
    'One key, pipelined, from outbox to ledger',
    0.6,
    under('its inbox alone', 'inbox-one-key-shared.tandem'),
  ),
  bound('idle', 'Idle, queries of the busiest process', 'queries', '/s', 10),
  bound('idle-many', 'A process with 50 idle subscriptions, queries', 'consumer', '/s', 10),
  bound('idle-many', 'The same, broker connections', 'connections', '', 2),
  bound('idle-many', 'The same, queries of the relay that serves them', 'relay', '/s'),
  bound('fair-busy', 'A fresh key behind 300,000 on 8 keys, at worst', 'longestMs', ' ms', 1000),
  bound('fair-deep', 'A fresh key behind 1,000,000 on one key, at worst', 'longestMs', ' ms', 1000),
  bound('fair-types', 'A rare type behind 500,000 of another, at worst', 'longestMs', ' ms', 1000),
  bound('memory-text', 'Largest process, with 1 MB payloads of text', 'largestMiB', ' MiB', 300),
  bound('memory-objects', 'The same, of 255,000 objects each', 'largestMiB', ' MiB', 300),
  bound('memory-bound', 'The same, with V8’s heap bound as in the services', 'largestMiB', ' MiB', 300),
  bound(
    'memory-orders',
    'The orders service, with 200 clients on the largest orders',
    'largestMiB',
    ' MiB',
    300,
  ),
  bound('size', 'A published order in the outbox', 'outboxBytes', ' bytes'),
  bound('size', 'A finished order in the inbox', 'inboxBytes', ' bytes', 620),
]

export const casesOf = (rows: Row[]) => [
  ...new Set(rows.flatMap((row) => [row.tandem, ...row.against].map(([name]) => name))),
]
