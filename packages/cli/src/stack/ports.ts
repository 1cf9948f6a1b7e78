import { setTimeout as sleep } from 'node:timers/promises'
import { isPortFree, RABBITMQ_PORTS } from '@tandem/servers'
import { setting } from '@tandem/service/settings'

export const PORTS_PER_STACK = 20

/** Added to the stack's first port. RabbitMQ also takes the two after its own. */
export const PORT_OFFSETS = { console: 2, lock: 5, postgres: 10, rabbitmq: 11 }

export const firstPortSetting = setting.integer(1, 65_536 - PORTS_PER_STACK)

/** Names a taken port before anything has been installed or started. */
export async function checkPorts(
  ports: [part: string, port: number][],
  patienceMs = 0,
  signal?: AbortSignal,
) {
  const deadline = performance.now() + patienceMs
  for (const [part, first] of ports) {
    for (let port = first; port < first + (part === 'rabbitmq' ? RABBITMQ_PORTS : 1); port++) {
      while (!(await isPortFree(port))) {
        if (performance.now() >= deadline) {
          throw new Error(`Port ${port}, needed for ${part}, is already in use. Free it, or set TANDEM_PORT.`)
        }
        await sleep(100, undefined, { signal })
      }
    }
  }
}
