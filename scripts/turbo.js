// Runs a turbo task with telemetry off, and with its output on stderr so that stdout stays the caller's.
import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'

const turbo = createRequire(import.meta.url).resolve('turbo/bin/turbo')
const { status } = spawnSync(
  process.execPath,
  [turbo, 'run', '--output-logs=errors-only', '--no-update-notifier', ...process.argv.slice(2)],
  { stdio: ['ignore', 2, 2], env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1' } },
)
process.exit(status ?? 1)
