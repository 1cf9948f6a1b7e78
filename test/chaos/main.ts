import { spawnSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { parseArgs } from 'node:util'
import { MOUNT, OLD_RABBITMQ, PGBOUNCER } from '../support/extra-programs.ts'
import { checkoutRun } from './checkout-run.ts'
import { randomRun } from './random-run.ts'

const USAGE = `Usage: pnpm chaos [--seed N] [--orders N] [--clients N] [--checkouts N] [--faults N]

Runs the slow fault tests, and then a random run. With --seed, only the random run.

  --seed N       fixes the faults, their order and the customers' choices, but not the timing
  --orders N     20000 unless given; at most 1000000
  --clients N    who place them; 64 unless given, and at most 1000
  --checkouts N  runs the saga of examples/checkout in place of the shop; 500 to 100000
  --faults N     40 unless given; at most 10000`

const SLOW_TESTS = ['test/chaos', 'packages/outbox/src/stream']

function readOptions() {
  const text = { type: 'string' } as const
  const { values } = parseArgs({
    options: {
      seed: text,
      orders: text,
      clients: text,
      checkouts: text,
      faults: text,
      help: { type: 'boolean' },
    },
  })
  const whole = (name: string, unlessGiven: number, min: number, max: number) => {
    const given = values[name] ?? `${unlessGiven}`
    if (/^\d+$/.test(given) && Number(given) >= min && Number(given) <= max) return Number(given)
    throw new Error(`--${name} must be a whole number from ${min} to ${max}`)
  }
  if ((values.orders || values.clients) && values.checkouts)
    throw new Error('--checkouts takes neither --orders nor --clients')
  return {
    run: values.checkouts ? checkoutRun : randomRun,
    help: values.help,
    slowTests: values.seed === undefined,
    seed: whole('seed', randomInt(1_000_000), 0, Number.MAX_SAFE_INTEGER),
    orders: values.checkouts ? whole('checkouts', 0, 500, 100_000) : whole('orders', 20_000, 1, 1_000_000),
    clients: whole('clients', 64, 1, 1000),
    faults: whole('faults', 40, 0, 10_000),
  }
}

function runSlowTests(): boolean {
  const { status } = spawnSync('vitest', ['run', '--mode', 'slow', '--reporter', 'verbose', ...SLOW_TESTS], {
    stdio: 'inherit',
  })
  for (const { path, howToGet } of [PGBOUNCER, OLD_RABBITMQ, MOUNT])
    if (!path) console.error(`A test was skipped. ${howToGet}`)
  return status === 0
}

async function main(): Promise<number> {
  let options
  try {
    options = readOptions()
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`)
    return 2
  }
  if (options.help) {
    console.log(USAGE)
    return 0
  }
  const passed = !options.slowTests || runSlowTests()
  return (await options.run(options)) && passed ? 0 : 1
}

process.exit(await main())
