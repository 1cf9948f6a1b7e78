import { styleText } from 'node:util'

const LEVELS: Record<string, string> = {
  10: 'trace',
  20: 'debug',
  30: 'info',
  40: 'warn',
  50: 'error',
  60: 'fatal',
}

type Entry = Record<string, unknown>

/** The merged log of the stack's processes. */
export interface StackLog {
  /** A line of a service's output. */
  forward(part: string, line: string): void
  info(message: string): void
  warn(message: string): void
}

/** `command` is the name under which the stack itself speaks. */
export function createStackLog(
  command: string,
  print: (line: string) => void,
  { json = false } = {},
): StackLog {
  const write = (part: string, entry: Entry) =>
    print(json ? JSON.stringify({ ...entry, part }) : formatEntry(part, entry))
  const entry = (level: string, msg: string) => ({ level, time: new Date().toISOString(), msg })
  return {
    forward: (part, line) => write(part, parseEntry(line) ?? entry('error', line)),
    info: (message) => write(command, entry('info', message)),
    warn: (message) => write(command, entry('warn', message)),
  }
}

/** Undefined for what is not pino's: a crash report, or the line with which a service refuses to start. */
export function parseEntry(line: string): Entry | undefined {
  try {
    return line.startsWith('{') ? JSON.parse(line) : undefined
  } catch {
    return undefined
  }
}

export function formatEntry(part: string, entry: Entry): string {
  const {
    level,
    time,
    msg = '',
    pid: _pid,
    hostname: _hostname,
    name: _name,
    service: _service,
    ...rest
  } = entry
  const levelName = LEVELS[`${level}`] ?? `${level}`
  const color = levelName === 'warn' ? 'yellow' : ['error', 'fatal'].includes(levelName) ? 'red' : 'dim'
  const fields = Object.entries(rest).map(([key, value]) => ` ${key}=${formatValue(value)}`)
  return [
    paint('dim', new Date(time as number | string).toTimeString().slice(0, 8)),
    paint('cyan', part.padEnd(12)),
    paint(color, levelName.padEnd(5)),
    printable(`${msg}`) + paint('dim', printable(fields.join(''))),
  ].join(' ')
}

function formatValue(value: unknown): string {
  // An error is shown by its message; `--json` keeps its stack.
  const shown =
    typeof value === 'object' && value && 'stack' in value && 'message' in value ? value.message : value
  return typeof shown === 'string' && /^[^\s"]+$/.test(shown) ? shown : JSON.stringify(shown)
}

/** Keys and error texts come from users, and must not steer the terminal or forge a line. */
const printable = (text: string) =>
  text.replace(/\p{Cc}/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`)

const paint = (style: Parameters<typeof styleText>[0], text: string) =>
  process.stdout.isTTY && process.stderr.isTTY && process.stdout.hasColors() ? styleText(style, text) : text
