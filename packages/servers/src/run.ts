import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

/** Runs a program to its end, without a shell. A failure's message holds its stderr. */
export const run = promisify(execFile)
