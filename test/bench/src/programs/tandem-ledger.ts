import { setFlagsFromString } from 'node:v8'
import { createPool, createTandem, defineEvent, fromPg, Rejection } from '@tandem/outbox'
import { Type } from 'typebox'
import { APPLY_MANY, APPLY_ONE } from '../ledger.ts'
import { RARE_TYPE, STUCK_KEY, TYPE } from '../messages.ts'
import { readInput } from './input.ts'

const {
  databaseUrl,
  amqpUrl,
  handler,
  rare,
  idle = 0,
  v8Flags,
} = readInput<{
  databaseUrl: string
  amqpUrl: string
  handler: string
  /** Also handles the rare type. */
  rare?: boolean
  /** This many more subscriptions. */
  idle?: number
  v8Flags?: string
}>()
if (v8Flags) setFlagsFromString(v8Flags)
const schema = Type.Object({ seq: Type.Integer(), pad: Type.String() })
const Entry = defineEvent(TYPE, schema)
const tandem = createTandem({ db: fromPg(createPool(databaseUrl)), source: 'ledger', amqpUrl })
const subscription = tandem.subscription('ledger', { shareCommits: handler === 'shared' })

if (handler === 'batch') {
  subscription.on(Entry, {
    async handleBatch(messages, { tx, fail }) {
      const stuck = messages.find(({ key }) => key === STUCK_KEY)
      if (stuck) fail(stuck, new Rejection('stuck'))
      const rest = messages.filter((message) => message !== stuck)
      await tx.query(APPLY_MANY, [rest.map(({ key }) => key), rest.map(({ data }) => data.seq)])
    },
  })
} else {
  for (const event of rare ? [Entry, defineEvent(RARE_TYPE, schema)] : [Entry])
    subscription.on(event, { handle: ({ key, data }, { tx }) => tx.query(APPLY_ONE, [key, data.seq]) })
}
for (let n = 0; n < idle; n++) tandem.subscription(`idle-${n}`).on(Entry, { handle() {} })
await tandem.start()
