// One of the services as a process that a test can kill. It says when it has started.
import { addCheckout } from '../dist/saga.js'
import { createService } from '../dist/service.js'

const [name, databaseUrl, amqpUrl] = process.argv.slice(2)
const service = createService(name, databaseUrl, amqpUrl)
if (name === 'stock') addCheckout(service.tandem)
process.on('SIGTERM', () => service.tandem.stop().then(() => process.exit()))
await service.tandem.start()
console.log('started')
