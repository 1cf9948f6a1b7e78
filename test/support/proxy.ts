import { once } from 'node:events'
import { connect, createServer, type Socket } from 'node:net'
import { findFreePorts } from '@tandem/servers'

const LOOPBACK = '127.0.0.1'
/** A COMMIT by itself, with the type and length of PostgreSQL's simple query message, and one that ends a longer query. */
const COMMITS = ['q\0\0\0\vcommit\0', '; commit\0']

interface Link {
  client: Socket
  server: Socket
  silent: boolean
  /** Whether the statement that a pending `cutCommitReply` looks for went by on this connection. */
  marked: boolean
  onReply?: () => void
}

export type FaultProxy = Awaited<ReturnType<typeof startProxy>>

/** A TCP proxy in front of a server on loopback. Its `url` is the server's, with another port. */
export async function startProxy(serverUrl: string) {
  let target = new URL(serverUrl)
  const links = new Set<Link>()
  let refusing = false
  let delayMs = 0
  let trap: { statement: string; sprung: () => void } | undefined

  function drop(link: Link) {
    link.client.destroy()
    link.server.destroy()
    links.delete(link)
  }

  function watchForCommit(link: Link, chunk: Buffer) {
    if (!trap) return
    const text = chunk.toString('latin1').toLowerCase()
    // Prisma names a table as "public"."orders".
    link.marked ||= text.replaceAll(/"public"\."(\w+)"/g, '$1').includes(trap.statement)
    if (!link.marked || !COMMITS.some((commit) => text.includes(commit))) return
    link.onReply = trap.sprung
    trap = undefined
  }

  function forward(link: Link, from: Socket, to: Socket) {
    // One chain for each direction keeps bytes and the final close in order when the delay changes.
    let sent = Promise.resolve()
    const inTurn = (send: () => unknown) => {
      const due = delayMs > 0 && new Promise((resolve) => setTimeout(resolve, delayMs))
      sent = Promise.all([sent, due]).then(() => void (link.silent || send()))
    }
    from.setNoDelay()
    from.on('data', (chunk) => {
      if (from === link.client) watchForCommit(link, chunk)
      else if (link.onReply) {
        drop(link)
        return link.onReply()
      }
      inTurn(() => to.write(chunk))
    })
    from.on('error', () => {})
    const passOnClose = () => inTurn(() => to.end(() => drop(link)))
    from.on('end', passOnClose).on('close', passOnClose)
  }

  // Half-open, so that a blackholed connection does not even answer a FIN.
  const listener = createServer({ allowHalfOpen: true }, (client) => {
    if (refusing) return void client.destroy()
    const server = connect({ host: target.hostname, port: Number(target.port), allowHalfOpen: true })
    const link = { client, server, silent: false, marked: false }
    links.add(link)
    forward(link, client, server)
    forward(link, server, client)
  })
  const port = await findFreePorts()
  await once(listener.listen(port, LOOPBACK), 'listening')

  const cut = () => links.forEach(drop)
  return {
    url: Object.assign(new URL(serverUrl), { host: `${LOOPBACK}:${port}` }).href,
    get connections() {
      return links.size
    },
    /** Ends every open connection. New ones work. */
    cut,
    /** Ends every open connection. New ones go to this server, as they would after a change of DNS. */
    switchTo(url: string) {
      target = new URL(url)
      cut()
    },
    /** Ends every open connection, and each new one, until `heal`. */
    refuse() {
      refusing = true
      cut()
    },
    /** Holds back all bytes by this long in each direction, until `heal`. */
    delay(ms: number) {
      delayMs = ms
    },
    /** Open connections swallow everything from now on, and neither end learns of it. New ones work. */
    blackhole() {
      for (const link of links) link.silent = true
    },
    /**
     * Lets the COMMIT of the next transaction that holds this text reach PostgreSQL, and cuts the
     * connection in place of the reply. Resolves once that has happened.
     */
    cutCommitReply(statement = '') {
      for (const link of links) link.marked = false
      return new Promise<void>((sprung) => {
        trap = { statement: statement.toLowerCase(), sprung }
      })
    },
    /** Ends every fault. Blackholed connections have lost bytes, so they are cut. */
    heal() {
      refusing = false
      delayMs = 0
      trap = undefined
      for (const link of links) if (link.silent) drop(link)
    },
    async close() {
      listener.close()
      cut()
      await once(listener, 'close')
    },
  }
}
