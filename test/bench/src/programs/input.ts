/** The program's one argument. Also makes SIGTERM an ordinary exit, at which Node writes a CPU profile. */
export function readInput<Input>(): Input {
  process.on('SIGTERM', () => process.exit())
  return JSON.parse(process.argv[2] ?? '')
}
