import { describe } from 'vitest'
import { clients } from './clients.ts'
import { contract } from './contract.ts'
import { useRig } from './rig.ts'

// These differ from others only in their pool. The slow tests have them too.
const { 'pg from createPool': _pg, Prisma: _prisma, ...distinct } = clients

describe.each(Object.entries(distinct))('%s', (_name, connect) => contract(useRig(connect)))
