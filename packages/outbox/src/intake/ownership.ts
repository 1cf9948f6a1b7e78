import type { Claims, Rival } from '../broker/claims.ts'
import type { Declarer } from '../broker/declarer.ts'
import { ownerExchange } from '../broker/layout.ts'
import { queueName } from '../broker/topology.ts'
import { cureCommand } from '../stream/cure.ts'

export function describeConflict(subscription: string, rival: Rival): string {
  return rival === 'other'
    ? `subscription ${subscription} belongs to another database, so this one takes none of its messages. ` +
        'Give it a name of its own, or to move the name here'
    : `subscription ${subscription} has been found running on another database, of which this one seems to be a copy, ` +
        'so this one takes none of its messages. Unless it is to replace the original, first give it another broker or ' +
        'exchange. Then'
}

/** Two databases on one queue would each get a part of its messages. This keeps the second off it. */
export class Ownership {
  #owner = ''

  constructor(
    private readonly claims: Claims,
    private readonly exchange: string,
    private readonly name: string,
  ) {}

  /** Call it before the queue is bound or consumed. It throws if the name is a rival's. */
  async require(declarer: Declarer): Promise<void> {
    const { claims, exchange, name } = this
    const claim = await claims.read(name)
    this.#owner = claim.owner
    if (claim.takesOver && declarer.mayDeclare) await declarer.removeExchange(ownerExchange(exchange, name))
    if (!claim.barredBy) await this.#requireRecord(declarer)
    const hasConsumers = async () => (await declarer.countConsumers(queueName(exchange, name))) > 0
    const rival = await claims.seek(name, claim, hasConsumers)
    if (rival) throw this.#conflict(rival)
  }

  /** Call it now and then: an operator may have moved the name. */
  async recheck(declarer: Declarer): Promise<void> {
    if (!this.claims.areFresh) throw new Error('The database does not answer, so the queue is left to others')
    await this.#requireRecord(declarer)
  }

  async #requireRecord(declarer: Declarer): Promise<void> {
    if (await declarer.record(ownerExchange(this.exchange, this.name), this.#owner)) return
    // An operator may have changed the owner that this database goes by, since this process read it.
    const { owner, takesOver } = await this.claims.read(this.name)
    if (takesOver || owner !== this.#owner)
      throw new Error('The subscription is being moved to this database')
    throw this.#conflict(await this.claims.refuse(this.name, 'other'))
  }

  #conflict(rival: Rival): Error {
    const command = cureCommand({ action: 'take-over', subscription: this.name })
    return new Error(`subscription_conflict: ${describeConflict(this.name, rival)}: ${command}`)
  }
}
