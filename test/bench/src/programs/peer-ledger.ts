import { APPLY_ONE } from '../ledger.ts'
import type { Entry } from '../messages.ts'
import { listen, type PeerInput } from '../peer/listen.ts'
import { readInput } from './input.ts'

listen('inbox', readInput<PeerInput>(), async ({ segment, payload }, client) => {
  await client.query(APPLY_ONE, [segment, (payload as Entry).seq])
})
