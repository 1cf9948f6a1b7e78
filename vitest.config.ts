import { availableParallelism } from 'node:os'
import { fileURLToPath } from 'node:url'
import { configDefaults, defineConfig, type Plugin } from 'vitest/config'
import oldest from './test/oldest/package.json' with { type: 'json' }

const FOLDERS = '{packages,services,examples,test}/**'
const NOT_SOURCE = [...configDefaults.exclude, '**/dist/**']

// Tests spend much of their time waiting, so there is a worker more than there are cores.
const WORKERS = Math.min(availableParallelism() + 1, 4)

const slowFiles = (...names: string[]) => names.map((name) => `${FOLDERS}/${name}.slow.test.ts`)
/** These use all the processor that they get, and would make a test miss a promised deadline. */
const BUSY = slowFiles('backlog', 'conservation', 'modules', 'package', 'packed', 'webhooks')
/** Timeouts take most of this one's deadline, so it has no time to share the processor. */
const ALONE = slowFiles('silence')

const group = (
  name: string,
  groupOrder: number,
  maxWorkers: number,
  include: string[],
  exclude: string[] = [],
) => ({
  test: {
    name,
    include,
    exclude: [...NOT_SOURCE, ...exclude],
    maxWorkers,
    sequence: { groupOrder },
    testTimeout: 600_000,
    hookTimeout: 180_000,
  },
})

/** Gives the tests, and the library under them, the packages that test/oldest has. */
const oldestVersions: Plugin = {
  name: 'oldest-versions',
  enforce: 'pre',
  resolveId(id) {
    const isPinned = Object.keys(oldest.devDependencies).some((name) => `${id}/`.startsWith(`${name}/`))
    const from = fileURLToPath(new URL('test/oldest/package.json', import.meta.url))
    return isPinned ? this.resolve(id, from) : undefined
  },
}
const ON_OLDEST = [
  'test/clients/{contract,particulars}.test.ts',
  'test/oldest/*.ts',
  '**/src/{nestjs,prometheus}/*.test.ts',
]

const SETUP = ['test/support/servers.ts', 'test/support/template.ts']

const quick = {
  globalSetup: [...SETUP, 'test/support/bundle-programs.ts'],
  // A worker loads the library once, not once for each file. A test that changes global state must restore it.
  isolate: false,
  unstubEnvs: true,
  include: [`${FOLDERS}/*.test.ts`],
  exclude: [...NOT_SOURCE, ...slowFiles('*')],
  maxWorkers: WORKERS,
  testTimeout: 120_000,
  hookTimeout: 180_000,
}

// `vitest run --mode slow` runs the `*.slow.test.ts` files, one group after another.
const slow = {
  globalSetup: SETUP,
  projects: [
    group('waiting', 1, WORKERS, slowFiles('*'), [...BUSY, ...ALONE]),
    {
      test: { ...group('oldest', 1, WORKERS, ON_OLDEST).test, provide: { oldest: true } },
      plugins: [oldestVersions],
    },
    group('busy', 2, 2, BUSY),
    group('alone', 3, 1, ALONE),
  ],
}

export default defineConfig(({ mode }) => ({
  test: {
    teardownTimeout: 60_000,
    ...(mode === 'slow' ? slow : quick),
  },
}))
