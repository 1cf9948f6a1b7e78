import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { CLI } from './checkout.ts'

/** Runs the built CLI against these services, with no local stack in sight. */
export function operatorOf(services) {
  const env = {
    TANDEM_HOME: fileURLToPath(new URL('no-stack', import.meta.url)),
    ORDERS_DATABASE_URL: services.ordersDatabaseUrl,
    POINTS_DATABASE_URL: services.pointsDatabaseUrl,
    AMQP_URL: services.amqpUrl,
  }
  return (...args) =>
    new Promise((resolve) => {
      execFile(process.execPath, [CLI, ...args], { env, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
        const json = args.includes('--json') && stdout ? JSON.parse(stdout) : undefined
        resolve({ code: error ? error.code : 0, stdout, stderr, json })
      })
    })
}
