// The stream finds messages that the broker has lost. The relay numbers what it publishes, and links each message to
// the one before it for every subscriber (sequencer.ts). A subscriber's cursor follows the links (cursor.ts), and its
// receipts report a gap, which a resend fills (resend.ts). The rules are plain functions, with no database and no
// broker, so that a simulation can run them.

/**
 * A point in a stream. `n` counts publishes. Each turn of a relay is an epoch, which goes on from the last number
 * that the database recorded. So two epochs may give one `n` to different messages, and only the pair is unique.
 */
export interface StreamPlace {
  epoch: number
  n: number
}

/** The epoch of an `after` that says: nothing up to this number was meant for you. */
export const START = 0

/** What one subscription reads in a delivery's header. */
export interface StreamLink extends StreamPlace {
  stream: string
  /** What was sent to this subscription before. Missing when the relay did not know that it takes the type. */
  after?: StreamPlace | undefined
  /** Where the relay hears receipts, as `homeOf` gives it. A relay of 0.2.0 does not say. */
  home?: string | undefined
  /** On a resend: the relay has heard of the subscription's strays, up to this one. */
  answers?: number | undefined
}

/** One text, since an AMQP table costs the relay, the broker and the intake something for each field. */
export const LINK_HEADER = 'tandem-stream'

/** The AMQP `type` property of a message that only shows how far a queue has been read. */
export const MARKER_TYPE = 'tandem.marker'
/** When a relay wrote a marker, in milliseconds. It grows with each one. */
export const MARKER_HEADER = 'tandem-marker'
/** On a marker: the subscription asked for messages that had expired, and no operator has accepted that yet. */
export const INCOMPLETE_HEADER = 'tandem-incomplete'

const STREAM_ID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}'
const HEAD = new RegExp(`^(${STREAM_ID}) (\\d{1,16}) (\\d{1,15})(?: |$)`)
const AFTER = /^(\d{1,15})(?:@(\d{1,16}))?(?: |$)/
const TAIL = / (?:~(\w{8})|!(\d{1,15}))$/

export const withHome = (links: string, home: string): string => `${links} ~${home}`
export const withAnswer = (links: string, stray: number): string => `${links} !${stray}`

/** `<stream> <epoch> <n> <subscription>=<n>[@<epoch>] …`, to which a home or an answer may be added. */
export function writeLinks(
  stream: string,
  { epoch, n }: StreamPlace,
  afters: [string, StreamPlace][],
): string {
  let text = `${stream} ${epoch} ${n}`
  for (const [name, after] of afters) {
    text += after.epoch === epoch ? ` ${name}=${after.n}` : ` ${name}=${after.n}@${after.epoch}`
  }
  return text
}

/** Undefined for anything that a relay would not have written. */
export function readLink(header: unknown, subscription: string): StreamLink | undefined {
  const [text, stream, epoch, n] = (typeof header === 'string' && HEAD.exec(header)) || []
  if (!text || !stream || !Number.isSafeInteger(Number(epoch))) return undefined
  const link: StreamLink = { stream, epoch: Number(epoch), n: Number(n) }
  const [, home, answers] = TAIL.exec(`${header}`) ?? []
  if (home) link.home = home
  if (answers) link.answers = Number(answers)
  const [, own] = `${header}`.split(` ${subscription}=`, 2)
  if (own === undefined) return link
  const [, afterN, afterEpoch = epoch] = AFTER.exec(own) ?? []
  if (afterN === undefined || Number(afterN) > link.n || !Number.isSafeInteger(Number(afterEpoch)))
    return undefined
  link.after = { epoch: Number(afterEpoch), n: Number(afterN) }
  return link
}
