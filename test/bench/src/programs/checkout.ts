import { readInput } from './input.ts'

const { name, databaseUrl, amqpUrl, byHand } = readInput<{
  name: 'stock' | 'payment' | 'shipping'
  databaseUrl: string
  amqpUrl: string
  byHand: boolean
}>()

// Each step has a timeout, and none is to run out in the backlog. The example reads this as it is loaded.
process.env.STEP_TIMEOUT_MS = '3600000'
const { createService } = await import('@tandem/example-checkout/service')
const { addCheckout } = await import('@tandem/example-checkout/saga')
const { addCheckoutByHand } = await import('./checkout-by-hand.ts')

const service = createService(name, databaseUrl, amqpUrl)
if (name === 'stock') (byHand ? addCheckoutByHand : addCheckout)(service.tandem)
await service.tandem.start()
