// What libraries are known to copy into an error's message: bound values, and the credentials of a request.
// The rules go by the text and not by the error's class, since applications copy a message into errors of their own.

type Replacement = [secret: string | RegExp, shown: string]

const RULES: Replacement[] = [
  // Drizzle lists the statement's values. Its cause has the server's reason.
  [/Failed query: .*/gs, 'Failed query'],
  // TypeORM prints what was searched for.
  [/(Could not find any entity of type "[^"]*") matching: .*/gs, '$1'],
  // PostgreSQL, for a value of the wrong form. `valuesIn` finds the rest, wherever the SQLSTATE is at hand.
  [/(invalid input (?:syntax|value) for [^:\n]{1,200}: )".*/gs, '$1"…"'],
  // Valibot and Zod 3 quote the value that does not fit, and so does ArkType, after its rule or before a list of them.
  [/(Invalid [\w -]{1,30}(?:[:.] Expected .*?)?)(?: but received|, received|: Received) ["'\d-].*/gs, '$1'],
  [/(must be .*?) \((?:was ["\d{[-]|SyntaxError).*/gs, '$1'],
  [/\(["\d{[-].*\) (must be\.\.\.)/gs, '$1'],
  // JSON.parse quotes the text around the fault.
  [/(Unexpected token )'.*is not valid JSON/gs, '$1in JSON'],
  // HTTP clients name the URL, whose query may hold a key or a signature.
  [/(https?:\/\/[^\s?"']{1,2000}\?)[^\s"']+/g, '$1***'],
  [/\b(Bearer )(?![a-z]{1,19}(?:[\s,]|\.?$))[^\s"']+/g, '$1***'],
  // Headers or options that were printed as JSON, or by `inspect`.
  [
    /((?:authorization|cookie|api[-_]?key|token|secret|password)(?:\\?["'])?: ?(?:\[\s*)?(\\?["']))(?:(?!\2).)*/gi,
    '$1***',
  ],
]

export const HIDDEN = '[hidden]'
/** A longer value is found by its beginning, since whoever quotes it may cut it short. */
const MATCHED_LENGTH = 64
/** A shorter one may be part of any word or number, so it counts only where it stands alone. */
const DISTINCTIVE_LENGTH = 6

/** Takes the values of a message's sensitive fields out of a text, in whichever letter case it has them. */
export function hideValues(text: string, values: readonly string[]): string {
  const lower = text.toLowerCase()
  const patterns = values
    .filter((value) => lower.includes(value.slice(0, MATCHED_LENGTH).toLowerCase()))
    .sort((a, b) => b.length - a.length)
    .map((value) => {
      const head = value.slice(0, MATCHED_LENGTH).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
      if (value.length < DISTINCTIVE_LENGTH) return `(?<!\\w)${head}(?!\\w)`
      return `${head}[^]{0,${Math.max(0, value.length - MATCHED_LENGTH)}}`
    })
  return patterns.length === 0 ? text : text.replace(new RegExp(patterns.join('|'), 'gi'), HIDDEN)
}

/**
 * Takes `values`, `sensitive` values and what the rules find out of an error's message. The last two are looked for
 * up to `maxLength`, and the rest is dropped.
 */
export function hideSecrets(
  message: string,
  values: Replacement[],
  sensitive: string[],
  maxLength: number,
): string {
  const text = withoutPrismaArguments(values.reduce(replace, message))
  return RULES.reduce(replace, hideValues(text.slice(0, maxLength), sensitive))
}

const replace = (text: string, [secret, shown]: Replacement) => text.replaceAll(secret, shown)

/** Prisma prints the call's source and arguments between its first line and its last, which is the reason. */
function withoutPrismaArguments(message: string): string {
  const call = /Invalid `[^`\n]{1,200}` invocation/.exec(message)
  if (!call) return message
  const reason = message.slice(message.lastIndexOf('\n') + 1)
  // The reason may itself show the argument at fault.
  return `${message.slice(0, call.index)}${call[0]}: ${reason.replace(/(Could not convert argument value|Unable to fit integer value) .*/, '$1')}`
}

/** Knex puts the statement in front of the server's message, and fills in values where it finds a question mark. */
const STATEMENT = /^(?:select|insert|update|delete|with|merge|call)\b(?:'[^']*'|"[^"]*"|[^'"])*? - (?=[a-z])/i
/** A value may hold quotes itself, so it runs from the first to the last. They depend on the server's language. */
const QUOTED = /["«»].*["«»]/s

/** The parts of a server's message that hold values. A data exception, SQLSTATE class 22, quotes the one at fault. */
export function valuesIn(code: string | undefined, message: string): Replacement[] {
  if (code?.length !== 5) return []
  const statement = STATEMENT.exec(message)?.[0] ?? ''
  const reason = message.slice(statement.length)
  const value =
    code.startsWith('22') || /ts(query|vector): /.test(reason) ? QUOTED.exec(reason)?.[0] : undefined
  const found: Replacement[] = statement ? [[statement, '']] : []
  return value ? [...found, [value, '"…"']] : found
}

/** Blanks the password of every URL in the text, which for our servers may hold a slash. A line of JSON stays valid. */
export function hidePasswords(text: string): string {
  return text
    .replace(/((?:postgres|postgresql|amqps?):\/\/[^\s"/:]*:)(?:(?!:\/\/)[^\s"])*@/gi, '$1***@')
    .replace(/(:\/\/[^\s"/:]*:)[^\s"/]*@/g, '$1***@')
    .replace(/([?&](?:ssl)?password=)[^\s"&\\]*/gi, '$1***')
}
