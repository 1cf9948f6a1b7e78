// npm runs this for `npm pack` and for an install from a git URL. It cannot install a pnpm workspace,
// so pnpm does. pnpm runs this too, after each of its own installs, and then there is nothing to do.
import { execFileSync } from 'node:child_process'
import { root } from './workspace-packages.js'

const { npm_config_user_agent: packageManager } = process.env

if (packageManager?.startsWith('npm/')) {
  const pnpm = (...args) =>
    execFileSync('npx', ['-y', 'pnpm@12', ...args], {
      cwd: root,
      stdio: ['ignore', 2, 2],
      // CI lets pnpm replace the node_modules that npm has just made. npx must neither go global nor pretend.
      env: { ...process.env, CI: 'true', npm_config_global: 'false', npm_config_dry_run: 'false' },
    })
  pnpm('install', '--frozen-lockfile')
  pnpm('run', 'assemble')
}
