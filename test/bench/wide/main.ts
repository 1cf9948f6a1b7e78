import { mkdir } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { findFreePorts } from '@tandem/servers'
import { Argument, Command } from 'commander'
import { LAB_PORTS, openLab } from '../src/lab.ts'
import { SECTIONS } from './sections.ts'
import { Session } from './session.ts'

const RUNS = 3

async function bench(names: string[]): Promise<void> {
  const folder = fileURLToPath(new URL('../results', import.meta.url))
  await mkdir(folder, { recursive: true })
  const lab = await openLab({
    folder,
    port: await findFreePorts(LAB_PORTS),
    scale: 1,
    full: false,
    profile: false,
  })
  let closing: Promise<void> | undefined
  const close = () => (closing ??= lab.close())
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => close().finally(() => process.exit(130)))
  console.log(`${lab.machine}\n`)
  try {
    for (const name of names.length > 0 ? names : Object.keys(SECTIONS)) {
      const session = new Session(lab, name, RUNS)
      console.log((await SECTIONS[name](session).finally(() => session.close())).join('\n'))
      console.error(`Finished ${name} after ${Math.round(process.uptime())} s\n`)
    }
  } finally {
    await close()
  }
}

await new Command('pnpm bench:wide')
  .description('Times each client, each kind of message and growth with size. See test/bench/wide/README.md.')
  .addArgument(new Argument('[sections...]', 'all, if none is named').choices(Object.keys(SECTIONS)))
  .action(bench)
  .parseAsync()
