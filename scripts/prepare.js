// Builds the root package when it is packed, or installed from a git URL. npm then runs `prepare`, and since it cannot
// install a pnpm workspace, pnpm does. pnpm runs `prepare` after every install, so its cue is `prepack`.
import { execFileSync } from 'node:child_process'
import { root } from './workspace-packages.js'

const { npm_config_user_agent: packageManager, npm_lifecycle_event: event } = process.env

function run(program, ...args) {
  execFileSync(program, args, {
    cwd: root,
    stdio: ['ignore', 2, 2],
    // CI lets pnpm replace the node_modules that npm has just made. npx must neither go global nor pretend.
    env: { ...process.env, CI: 'true', npm_config_global: 'false', npm_config_dry_run: 'false' },
  })
}

if (packageManager?.startsWith('npm/') && event === 'prepare') {
  run('npx', '-y', 'pnpm@12', 'install', '--frozen-lockfile')
  run('npx', '-y', 'pnpm@12', 'run', 'assemble')
}
if (packageManager?.startsWith('pnpm/') && event === 'prepack') run('pnpm', 'run', 'assemble')
