import { execFile, spawnSync } from 'node:child_process'
import { promisify } from 'node:util'
import { readManifest } from '../../scripts/workspace-packages.js'
import { CHECKOUT } from '../support/checkout.ts'

export const IMAGE = `tandem:${readManifest(CHECKOUT).version}`

export function requirePrograms(...programs: string[]) {
  const lacking = programs.filter((name) => spawnSync('sh', ['-c', 'command -v "$0"', name]).status !== 0)
  if (lacking.length === 0) return
  console.error(`These must be on PATH: ${lacking.join(', ')}`)
  process.exit(2)
}

/** Runs a program in the checkout and gives its output. A failure's message holds its stderr. */
export async function run(program: string, args: string[], env = {}): Promise<string> {
  const options = { cwd: CHECKOUT, env: { ...process.env, ...env }, maxBuffer: 2 ** 26 }
  return (await promisify(execFile)(program, args, options)).stdout.trim()
}

export const buildah = (...args: string[]) => run('buildah', args, { BUILDAH_ISOLATION: 'chroot' })
