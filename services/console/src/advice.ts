import { hidePasswords } from '@tandem/outbox'
import type { Ending, NamedDatabase } from '@tandem/outbox/admin'
import type { PageOptions } from './setup.ts'

export interface AdvisedEnding extends Ending {
  /** What the application says can be done now. */
  advice?: string | undefined
}

const causes: Partial<Record<Ending['status'], string>> = {
  compensated: 'compensate',
  discarded: 'discard',
  rolled_back: 'rollback',
}

export async function advise(
  ending: Ending,
  { consequences = [] }: PageOptions,
  databases: NamedDatabase[],
): Promise<AdvisedEnding> {
  const { afterwards } =
    consequences.find(({ type, action }) => type === ending.type && action === causes[ending.status]) ?? {}
  try {
    return {
      ...ending,
      advice: typeof afterwards === 'function' ? await afterwards(ending, databases) : afterwards,
    }
  } catch (error) {
    // General advice in its place could be wrong for this message.
    return {
      ...ending,
      advice: `What can be done now could not be found out: ${hidePasswords(String(error))}`,
    }
  }
}
