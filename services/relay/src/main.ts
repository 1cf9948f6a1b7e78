import { parseArgs } from 'node:util'
import { runMain } from '@tandem/service'
import { serve } from './serve.ts'

await runMain(() =>
  serve(process.env, parseArgs({ options: { topology: { type: 'string' } } }).values.topology),
)
