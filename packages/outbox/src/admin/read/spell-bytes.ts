import { isUtf8 } from 'node:buffer'

/** In Latin-1 text: what has the shape of one character of UTF-8 beyond ASCII, any other such byte, or a backslash. */
const SPECIAL = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff\\]/g

/** Bytes as text that loses none. Unless all are UTF-8, a stray one is spelt `\xff`, and a backslash is doubled. */
export function spellBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  return bytes.toString('latin1').replace(SPECIAL, (found) => {
    if (found === '\\') return '\\\\'
    const part = Buffer.from(found, 'latin1')
    return isUtf8(part) ? part.toString() : part.toString('hex').replace(/../g, '\\x$&')
  })
}
