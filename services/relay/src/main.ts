import { parseArgs } from 'node:util'
import { runMain } from '@tandem/service'
import { serve } from './serve.ts'

const options = { source: { type: 'string' }, topology: { type: 'string' } } as const
await runMain(() => serve(process.env, parseArgs({ options }).values))
