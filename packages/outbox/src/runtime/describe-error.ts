// Whatever is thrown ends up in logs, tables, spans and the console, and libraries hang requests, clients and rows on
// their errors. So only four things are read, of an error and of each of its causes: class, message, code and stack.
// PostgreSQL's `detail`, which lists a row's values, is not among them.

import { hidePasswords, hideSecrets, hideValues, valuesIn } from './hide-secrets.ts'

const MAX_MESSAGE_LENGTH = 2000
const MAX_STACK_LENGTH = 8000
const MAX_CAUSES = 8
const FRAME = /^ +at .*/gm
const MAX_CONCEALMENTS = 4

const concealed = new WeakMap<object, string[][]>()

/**
 * Call it where an error is caught, with the sensitive values that its code had in hand. They are then left out
 * wherever the error is described. The error itself stays as it is, and only one that is no object is replaced.
 */
export function conceal(thrown: unknown, values: string[]): unknown {
  if (values.length === 0) return thrown
  if (Object(thrown) !== thrown) return hideValues(String(thrown), values)
  // An application may throw one error object again and again, so only the latest values are kept.
  const earlier = concealed.get(thrown as object) ?? []
  concealed.set(thrown as object, [values, ...earlier].slice(0, MAX_CONCEALMENTS))
  return thrown
}

export const concealedIn = (thrown: unknown): string[] =>
  causesOf(thrown).flatMap((error) => concealed.get(Object(error))?.flat() ?? [])

/** Whatever was thrown, with its causes, as bounded text that holds no secret and that PostgreSQL can store. Never throws. */
export function describeError(thrown: unknown): { error: string; stack?: string } {
  try {
    const chain = causesOf(thrown).map(readFields)
    // A client's error repeats the server's message, without saying that it does.
    const values = chain.flatMap(({ code, message }) => valuesIn(code, message))
    const sensitive = concealedIn(thrown)
    for (const link of chain)
      link.message = hideSecrets(link.message, values, sensitive, 2 * MAX_MESSAGE_LENGTH)

    const texts = chain.map(({ kind, message, frames }) => message || (frames ? '' : kind)).filter(Boolean)
    const distinct = texts.filter((text, at) => !texts.slice(0, at).some((outer) => outer.includes(text)))
    const error = storableText(distinct.join(': ') || `${chain[0]?.kind}`, MAX_MESSAGE_LENGTH)
    if (!chain[0]?.frames) return { error }
    // A huge message would push the frames out of the bounded stack.
    const parts = chain.map(({ kind, message, frames = [] }) =>
      [[kind, storableText(message, MAX_MESSAGE_LENGTH)].filter(Boolean).join(': '), ...frames].join('\n'),
    )
    return { error, stack: storableText(parts.join('\nCaused by: '), MAX_STACK_LENGTH) }
  } catch {
    return { error: 'A value was thrown that cannot be read' }
  }
}

/** The thrown value and the errors that it wraps, outermost first. */
export function causesOf(thrown: unknown): unknown[] {
  const found = [thrown]
  for (const error of found) {
    if (typeof error !== 'object' || error === null) continue
    const { cause, driverError, errors, meta } = error as {
      cause?: unknown
      driverError?: unknown
      errors?: unknown
      meta?: { driverAdapterError?: unknown }
    }
    for (const inner of [
      cause,
      driverError,
      meta?.driverAdapterError,
      ...(Array.isArray(errors) ? errors : []),
    ]) {
      if (inner != null && found.length < MAX_CAUSES && !found.includes(inner)) found.push(inner)
    }
  }
  return found
}

/** PostgreSQL refuses NUL and lone surrogates; passwords in URLs are nobody's business. */
export function storableText(text: string, maxLength: number): string {
  // Masked before the cut, which could otherwise leave half a URL that no longer looks like one.
  const masked = hidePasswords(text.slice(0, 2 * maxLength))
  const cut = masked.length > maxLength ? `${masked.slice(0, maxLength)}…` : masked
  return cut.toWellFormed().replaceAll('\0', '\ufffd')
}

interface Fields {
  /** The class and the code, as in `AxiosError (ECONNRESET)`. */
  kind: string
  code: string | undefined
  message: string
  /** The lines of the stack, without the message that heads it. Undefined for what is no error. */
  frames?: string[] | undefined
}

const textIn = (value: unknown) => (typeof value === 'string' ? value : undefined)

function readFields(value: unknown): Fields {
  if (Object(value) !== value) return { kind: '', code: undefined, message: String(value) }
  const error = value as Record<string, unknown>
  const stack = textIn(error.stack)
  // On what is no error, `name` and `code` may be anybody's data. A response's status is its code.
  const name = stack !== undefined && !/^error$/i.test(`${error.name}`) ? textIn(error.name) : undefined
  const status = Number.isInteger(error.status) ? `${error.status}` : undefined
  // Prisma's adapter keeps the server's code and message under names of its own.
  const code = textIn(error.originalCode) ?? (stack === undefined ? undefined : textIn(error.code))
  const kind = name ?? textIn(Object(error.constructor).name) ?? 'Object'
  const message = textIn(error.originalMessage) ?? textIn(error.message) ?? ''

  const messageAt = message ? (stack?.indexOf(message) ?? -1) : -1
  const frames = stack?.slice(messageAt < 0 ? 0 : messageAt + message.length).match(FRAME)

  return {
    kind: (code ?? status) ? `${kind} (${code ?? status})` : kind,
    code,
    message: message.trim(),
    frames: stack === undefined ? undefined : (frames ?? []),
  }
}
