import { configDefaults, defineConfig } from 'vitest/config'

// `*.slow.test.ts` files stay out of the quick suite; `vitest run --mode slow` runs them, one at a time.
export default defineConfig(({ mode }) => {
  const slow = mode === 'slow'
  const files = slow ? '*.slow.test.ts' : '*.test.ts'
  return {
    test: {
      include: [`{packages,services,examples,test/e2e,test/chaos}/**/${files}`],
      exclude: [...configDefaults.exclude, '**/dist/**', ...(slow ? [] : ['**/*.slow.test.ts'])],
      globalSetup: 'test/support/servers.ts',
      maxWorkers: slow ? 1 : 2,
      testTimeout: slow ? 600_000 : 120_000,
      hookTimeout: 180_000,
      teardownTimeout: 60_000,
    },
  }
})
