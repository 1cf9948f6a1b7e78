import { ServiceUnavailableException } from '@nestjs/common'
import type { ModulesContainer } from '@nestjs/core'
import type { TandemService } from './service.ts'

export interface HealthOptions {
  /** Default true. With false, the status is `up` without the broker, as enqueueing needs none. */
  needsBroker?: boolean | undefined
}

/** In the form of a Terminus indicator's result. It holds no error's text, since probes are often public. */
export type HealthResult = {
  tandem: { status: 'up' | 'down'; running: boolean; database: boolean; broker: boolean }
}

export class TandemHealth {
  constructor(
    private readonly tandem: TandemService,
    private readonly isWritable: () => Promise<boolean>,
    private readonly lifecycle: { running: boolean },
    private readonly modules: ModulesContainer,
  ) {}

  /**
   * A Terminus indicator. `database`: it takes writes. `broker`: all is connected, and neither a queue nor receipts are refused.
   * It throws only under Terminus 10, which takes whatever is returned for healthy.
   */
  async check(options?: HealthOptions): Promise<HealthResult> {
    const result = await this.#look(options)
    if (result.tandem.status === 'up' || !hasTerminus10(this.modules)) return result
    throw Object.assign(new ServiceUnavailableException(result), { isHealthCheckError: true, causes: result })
  }

  async #look({ needsBroker = true }: HealthOptions = {}): Promise<HealthResult> {
    const database = await this.isWritable()
    const { running } = this.lifecycle
    const health = this.tandem.health()
    const broker = health.broker && !health.streamError
    const status = running && database && (broker || !needsBroker) ? 'up' : 'down'
    return { tandem: { status, running, database, broker } }
  }

  /** The same for a controller without Terminus: `down` becomes a 503. */
  async assertUp(options?: HealthOptions): Promise<HealthResult> {
    const result = await this.#look(options)
    if (result.tandem.status === 'down') throw new ServiceUnavailableException(result)
    return result
  }
}

/** No one answer suits every version, since Terminus 12 fails the whole request for an indicator that throws. */
function hasTerminus10(modules: ModulesContainer): boolean {
  const names = [...modules.values()].flatMap(({ providers }) =>
    [...providers.values()].map(({ name }) => name),
  )
  return names.includes('HealthCheckService') && !names.includes('HealthIndicatorService')
}
