// The sender as a process that a test can kill.
import { install, tandem } from '../dist/sender.js'

if (process.argv[2] === 'install') {
  await install()
  process.exit()
}
await tandem.start()
