import { type Command, CommanderError } from 'commander'
import { errorLine } from './error-line.ts'
import { UsageError } from './usage-error.ts'

/** Runs the command line. Exit status 0 is fine, 1 is a finding or a failure, 2 is wrong usage. */
export async function runProgram(program: Command): Promise<void> {
  // A reader that has seen enough (`| head`) is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error
  })
  throwInsteadOfExiting(program)
  try {
    await program.parseAsync()
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2
    } else {
      console.error(`error: ${errorLine(error)}`)
      process.exitCode = error instanceof UsageError ? 2 : 1
    }
  }
}

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride()
  command.commands.forEach(throwInsteadOfExiting)
}
