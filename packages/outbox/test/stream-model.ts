// A sender, a broker and subscribers in memory, around the rules of src/stream and the relay's lanes. A seed chooses
// who moves next, and what goes wrong.

const TYPES = ['a', 'b', 'c', 'd']
// A topology names the `types`. Those that a subscriber `adds` at some moment, it asks for from the beginning.
const SUBSCRIPTIONS = [
  { name: 'both', types: ['a', 'b'], cap: Infinity },
  { name: 'capped', types: ['b', 'c'], cap: 4 },
  { name: 'late', types: [], adds: ['a', 'c'], cap: Infinity, earliest: true },
  { name: 'first', types: [], adds: ['d'], cap: Infinity },
  { name: 'grows', types: ['a'], adds: ['d'], cap: Infinity },
]
const STREAM = '00000000-0000-4000-8000-000000000000'

function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1
  const below = (limit) => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) % limit
  }
  return { below, oneIn: (odds) => below(odds) === 0, pick: (list) => list[below(list.length)] }
}

/** Runs one history, lets it settle without faults, and returns what is wrong at the end, if anything. */
export function simulate(rules, seed) {
  const { below, oneIn, pick } = randomFrom(seed)
  const outbox = []
  // Replaced whole at each commit, so an earlier value is a backup.
  let db = {
    epoch: 0,
    head: 0,
    log: [],
    ends: new Map(),
    last: new Map(),
    routes: new Map(),
    rewinds: new Map(),
  }
  let beforeLastMark = db
  let senderBackup = db
  let epochs = 0
  let faulty = true
  const relays = []
  const subscribers = SUBSCRIPTIONS.map((subscription) => {
    const state = { inbox: [], cursor: { reached: [], gap: null } }
    return {
      ...subscription,
      bound: subscription.types,
      addedAt: 0,
      queue: [],
      state,
      backup: structuredClone(state),
    }
  })

  function enqueue(subscriber, delivery) {
    if (faulty && oneIn(12)) return
    subscriber.queue.push(delivery)
    if (subscriber.queue.length > subscriber.cap) subscriber.queue.shift()
  }

  function beginEpoch(asker, requests) {
    const { head } = db
    const epoch = ++epochs
    const [last, rewinds] = [new Map(db.last), new Map(db.rewinds)]
    const routes = subscribers.map(({ name, types }) => {
      const wishes = (name === asker ? requests : []).map((type) => {
        return { type, asked: 0, last: db.log.findLastIndex((row) => row?.type === type), expired: 0 }
      })
      const {
        routes,
        owedFrom: from,
        owedTypes,
      } = rules.planRoutes(db.routes.get(name) ?? [], types, wishes, head)
      if (from === undefined) return [name, routes]
      rewinds.set(
        name,
        rules.addRewind(rewinds.get(name) ?? [], { epoch, from, through: head, types: owedTypes }),
      )
      last.set(name, { epoch, n: head })
      return [name, routes]
    })
    db = {
      ...db,
      epoch,
      ends: new Map([...db.ends, [db.epoch, head]]),
      routes: new Map(routes),
      last,
      rewinds,
    }
    beforeLastMark = db
    const takers = routes.map(([name, own]) => ({ name, routes: own, last: db.last.get(name) ?? null }))
    const { ends } = db
    const relay = {
      sequencer: new rules.Sequencer(STREAM, db, takers),
      ends,
      routes: db.routes,
      rewinds,
      onWire: [],
      flights: {},
    }
    const record = (answer) => (row) => {
      const sent = relay.sequencer.unmarked.findLast((one) => one.row === row)
      if (sent) sent.answer = answer
    }
    // In some epochs a key has many messages on the wire.
    const inFlightPerKey = oneIn(2)
    relay.lanes = new rules.Lanes(
      { confirmed: record('confirmed'), refused: record('refused'), wantsRows() {} },
      {
        publish: (row, answered) => publish(relay, row, answered),
        isWatched: () => inFlightPerKey,
        pipelineRefused: () => close(relay),
      },
    )
    relays.push(relay)
    // The one before goes on for a while, unaware.
    if (relays.length > 2) relays.shift()
  }

  const quit = (relay) => relays.splice(relays.indexOf(relay), 1)

  function read(relay) {
    if (!relay.sequencer.isCurrent(db)) return quit(relay)
    const unmarked = relay.sequencer.unmarked
      .filter(({ answer }) => answer !== 'refused')
      .map(({ row }) => row)
    const known = new Set([...unmarked, ...db.log])
    const fresh = outbox.filter((row) => !known.has(row) && !relay.lanes.positions.has(row.position))
    for (const row of fresh.slice(0, faulty ? 4 : 50)) {
      relay.lanes.reopen(row.key)
      relay.lanes.add(row)
    }
  }

  /** A refusal may come from only some of the queues. */
  function publish(relay, row, answered) {
    const { links } = relay.sequencer.number(row)
    const refusal = faulty && oneIn(20) ? 'refused' : undefined
    relay.onWire.push(() => answered(refusal))
    for (const subscriber of subscribers) {
      const routed = subscriber.bound.includes(row.type) && (!refusal || oneIn(3))
      if (routed) enqueue(subscriber, { row, links })
    }
  }

  const answer = ({ onWire }) => onWire.length > 0 && onWire.splice(below(onWire.length), 1)[0]()

  function close(relay) {
    for (const sent of relay.sequencer.unmarked) sent.answer ??= 'refused'
    mark(relay)
    if (relays.includes(relay)) quit(relay)
  }

  function mark(relay) {
    const next = relay.sequencer.nextMark()
    if (next.run.length === 0) return
    if (!relay.sequencer.matchesLog(db)) return quit(relay)
    const log = [...db.log]
    for (const { n, row, answer } of next.run) log[n] = answer === 'confirmed' ? row : undefined
    beforeLastMark = db
    db = { ...db, log, head: next.run.at(-1).n, last: new Map([...db.last, ...next.last]) }
    relay.sequencer.recorded(next)
  }

  function hear(relay, subscriber, { reached, gap, strays, types }) {
    const { sequencer, flights } = relay
    const { name } = subscriber
    const rewinds = relay.rewinds.get(name) ?? []
    const reachOf = (places) => rules.placeInLog(places, sequencer.epoch, relay.ends)?.n ?? 0
    const routes = rules.stillLacking(relay.routes.get(name), reached, rewinds, reachOf)
    const requests = types.filter((type) => subscriber.adds?.includes(type) && !rules.hasAsked(routes, type))
    if (requests.length > 0) return beginEpoch(name, requests)
    if (gap?.epoch !== sequencer.epoch) return enqueue(subscriber, { links: sequencer.marker(name) })
    if (!sequencer.matchesLog(db)) return quit(relay)
    const after = rules.placeInLog(rules.rewound(reached, rewinds), sequencer.epoch, relay.ends)
    const from = after?.n ?? 0
    const window = rules.nextWindow(flights[name], from)
    const through = Math.min(from + window, db.head)
    const entries = db.log.flatMap((row, n) =>
      row && n > from && n <= through && rules.takes(routes, row.type, n) ? [{ n, row }] : [],
    )
    const plan = rules.planResend(
      sequencer,
      { name, routes, skip_deleted_through: 0 },
      { after, from, window, stray: strays?.last },
      { entries, through },
    )
    flights[name] = { from, through: plan.through, window }
    for (const delivery of [...plan.deliveries, { links: sequencer.marker(name) }])
      enqueue(subscriber, delivery)
  }

  function consume({ name, queue, state, earliest = false }) {
    for (const { row, links } of queue.splice(0, faulty ? 1 + below(8) : Infinity)) {
      const carried = row ? { id: `${row.id}`, type: row.type } : { aliveAtMs: 0 }
      const link = rules.readLink(links, name)
      const admitted = !link || rules.admit(state.cursor, link, carried, earliest)
      if (admitted && row && !state.inbox.includes(row.id)) state.inbox.push(row.id)
    }
  }

  function bind(subscriber) {
    if (!subscriber.adds || subscriber.bound !== subscriber.types) return
    subscriber.bound = [...subscriber.types, ...subscriber.adds]
    subscriber.addedAt = outbox.length
  }

  function report(subscriber) {
    const receipt = (faulty && oneIn(5) && subscriber.receipt) || {
      ...structuredClone(subscriber.state.cursor),
      types: subscriber.bound,
    }
    subscriber.receipt = receipt
    hear(pick(relays), subscriber, receipt)
  }

  const write = () =>
    outbox.push({ id: outbox.length, position: outbox.length, data: '', type: pick(TYPES), key: below(3) })
  const moves = [
    [5, write],
    [5, read],
    [10, answer],
    [4, mark],
    [1, (_, subscriber) => outbox.length > 8 && bind(subscriber)],
    [12, (_, subscriber) => consume(subscriber)],
    [6, (_, subscriber) => subscriber.bound.length > 0 && report(subscriber)],
  ].flatMap(([weight, move]) => Array(weight).fill(move))
  const faults = [
    () => beginEpoch(),
    // The connection breaks, and the relay marks what it can.
    () => {
      close(relays.at(-1))
      beginEpoch()
    },
    ({ queue }) => queue.splice(0),
    ({ queue }) => queue.length > 0 && queue.push(pick(queue)),
    ({ queue }) => queue.push(...queue.splice(0, 1)),
    (subscriber) => Object.assign(subscriber, { backup: structuredClone(subscriber.state) }),
    (subscriber) => Object.assign(subscriber, { state: structuredClone(subscriber.backup) }),
    // A crash takes back the last mark. A restore takes back more, and the writers then repeat themselves.
    () => (db = beforeLastMark),
    () => (senderBackup = db),
    () => {
      db = senderBackup
      beforeLastMark = db
    },
  ]

  for (let step = 0; step < 400; step++) {
    if (relays.length === 0) beginEpoch()
    if (oneIn(12)) pick(faults)(pick(subscribers))
    else pick(moves)(pick(relays), pick(subscribers))
  }

  faulty = false
  for (const subscriber of subscribers) bind(subscriber)
  relays.splice(0, relays.length - 1)
  // In some runs the marks lag, as they do under load, and a subscriber has to catch up all the same.
  const marking = !oneIn(4)
  for (let round = 0; round < 120; round++) {
    for (const move of [read, answer, answer, ...(marking ? [mark] : [])]) {
      if (relays.length === 0) beginEpoch()
      move(relays.at(-1))
    }
    for (const subscriber of subscribers) {
      relays.splice(0, relays.length - 1)
      if (relays.length === 0) beginEpoch()
      consume(subscriber)
      report(subscriber)
    }
    if (subscribers.every((subscriber) => !isMissing(subscriber, outbox) && !subscriber.state.cursor.gap))
      break
  }
  return subscribers.map((subscriber) => judge(subscriber, outbox)).find(Boolean)
}

const isMissing = ({ bound, state }, outbox) =>
  state.inbox.length < outbox.filter(({ type }) => bound.includes(type)).length

function judge(subscriber, outbox) {
  const seen = []
  for (const row of subscriber.state.inbox.map((id) => outbox[id])) {
    // The past of a type that it added comes after what it already had of the others.
    const isPast = subscriber.adds?.includes(row.type) && row.id < subscriber.addedAt
    const counts = (other) => other.key === row.key && !(isPast && subscriber.types.includes(other.type))
    if (seen.some((other) => other.id > row.id && counts(other))) return 'reordered'
    seen.push(row)
  }
  if (subscriber.state.cursor.gap) return 'stalled'
  return isMissing(subscriber, outbox) ? 'lost' : undefined
}
