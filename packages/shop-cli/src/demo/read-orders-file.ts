import { isUtf8 } from 'node:buffer'
import { readFile } from 'node:fs/promises'

export interface OrderLine {
  line: number
  idempotencyKey: string | undefined
  body: { userId?: unknown }
}

export interface BadLine {
  line: number
  error: string
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Checks only what is around each order. The orders service judges the order itself. */
export async function readOrdersFile(path: string): Promise<{ orders: OrderLine[]; badLines: BadLine[] }> {
  const orders: OrderLine[] = []
  const badLines: BadLine[] = []
  const file = await readFile(path, 'latin1')
  // In UTF-16 and UTF-32, JSON's first character has a zero byte. Every line would fail, each in its own way.
  if (file.slice(0, 4).includes('\0')) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`)
  // Split as bytes and decoded line by line, so that a line that is not UTF-8 has a number too.
  for (const [index, bytes] of file.split(/\r\n?|\n/).entries()) {
    try {
      const line = Buffer.from(bytes, 'latin1')
      if (!isUtf8(line)) throw new Error('it is not UTF-8 text. Save the file as UTF-8')
      const text = line.toString().trim()
      if (text) orders.push({ line: index + 1, ...readLine(JSON.parse(text)) })
    } catch (error) {
      const hint = error instanceof SyntaxError ? 'each line must be one whole JSON object: ' : ''
      badLines.push({ line: index + 1, error: hint + (error as Error).message })
    }
  }
  return { orders, badLines }
}

function readLine(value: unknown): Omit<OrderLine, 'line'> {
  if (!isObject(value) || !isObject(value.body)) {
    throw new Error('a line must be { "idempotencyKey": "…", "body": { the order } }')
  }
  const { body, idempotencyKey, ...others } = value
  // A misspelt key that was passed over would place the order again on every run.
  const [unknown] = Object.keys(others)
  if (unknown !== undefined) throw new Error(`${unknown} is not a known field`)
  if (idempotencyKey === undefined) return { body, idempotencyKey }
  if (typeof idempotencyKey === 'string' && /^[ -~\xa0-\xff]{1,255}$/.test(idempotencyKey))
    return { body, idempotencyKey }
  throw new Error('idempotencyKey must be a string of 1 to 255 characters that fit an HTTP header')
}
