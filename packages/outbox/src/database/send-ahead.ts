// A round trip costs more than BEGIN and the guard's cursor together, so those travel with the work's first statement.
// They go in the extended protocol with no Sync behind them: if one fails, the server skips that statement too, which
// therefore cannot commit by itself. pg never learns of them, so their answers are taken out before it looks.

import type pg from 'pg'

const ANSWERS = new Set<unknown>(['parseComplete', 'bindComplete', 'commandComplete'])

interface SendingConnection {
  readonly client: pg.Client
  readonly busy: boolean
  hangUp(why: Error): void
}

/** In the extended protocol, with no Sync. */
export function writeStatements(wire: pg.Connection, statements: string[]): void {
  for (const text of statements) {
    wire.parse({ text } as pg.QueryParse, true)
    wire.bind({}, true)
    wire.execute({}, true)
  }
}

/** Gives a function that sends statements which return no rows. Call it only while the client has nothing to send. */
export function createSendAhead(host: SendingConnection): (statements: string[]) => void {
  const wire = host.client.connection
  const emit = wire.emit.bind(wire)
  let unanswered = 0
  let ownSyncs = 0
  wire.emit = (event: string | symbol, ...args: unknown[]) => {
    if (unanswered > 0 && ANSWERS.has(event)) {
      if (event === 'commandComplete') unanswered--
      return true
    }
    if (unanswered > 0 && event === 'errorMessage') host.hangUp(args[0] as Error)
    if (ownSyncs === 0 || event !== 'readyForQuery') return emit(event, ...args)
    ownSyncs--
    return true
  }

  function flush() {
    // The work has sent nothing yet. The server must know that the transaction is idle, or its timeout would not run.
    if (!host.busy) {
      ownSyncs++
      wire.sync()
    }
    wire.stream.uncork()
  }

  return (statements) => {
    wire.stream.cork()
    writeStatements(wire, statements)
    unanswered += statements.length
    process.nextTick(flush)
  }
}
