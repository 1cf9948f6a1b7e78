import { runMain } from '@tandem/service'
import { serve } from './serve.ts'

await runMain(() => serve())
