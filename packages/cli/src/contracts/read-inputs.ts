import { readFile } from 'node:fs/promises'
import { pathToFileURL } from 'node:url'
import { defineEvent, type EventType } from '@tandem/outbox'
import { describeEvent, type EventList } from '@tandem/outbox/admin'
import { errorLine } from '../error-line.ts'
import { UsageError } from '../usage-error.ts'
import type { Released } from './judge-release.ts'

/** Deep enough for a list of events that a CommonJS module exports, which `import` puts under `default`. */
const MAX_DEPTH = 3

/** Runs the modules, and describes the events that they export. */
export async function loadRelease(modules: string[]): Promise<Released[]> {
  const events = new Set<EventType>()
  for (const path of modules) {
    const exported = await import(pathToFileURL(path).href).catch((error) => {
      const hint = /\.[cm]?tsx?$/.test(path)
        ? ' Name the built file, or set NODE_OPTIONS="--import tsx".'
        : ''
      throw new UsageError(`Cannot load ${path}: ${errorLine(error).replace(/\.?$/, '.')}${hint}`)
    })
    const found = eventsIn(exported, MAX_DEPTH)
    if (found.length === 0) throw new UsageError(`${path} exports nothing that defineEvent made.`)
    for (const event of found) events.add(event)
  }
  return [...events].map(describeEvent)
}

function eventsIn(value: unknown, depth: number): EventType[] {
  if (typeof value !== 'object' || value === null) return []
  if ('problemWith' in value && 'type' in value) return [value as EventType]
  return depth === 0 ? [] : Object.values(value).flatMap((inner) => eventsIn(inner, depth - 1))
}

const text = { type: 'string' }
const listOf = (properties: object) => ({
  type: 'array',
  items: { type: 'object', required: Object.keys(properties), properties },
})
const definition = { version: { type: ['integer', 'null'] }, schema: { type: ['object', 'boolean', 'null'] } }
const LIST_SCHEMA = listOf({
  events: listOf({
    type: text,
    senders: listOf({ source: text, ...definition }),
    subscribers: listOf({ subscription: text, ...definition }),
  }),
  unreachable: listOf({ database: text }),
}).items

/** Reads what `tandem events --json` printed. */
export async function readEventList(path: string): Promise<EventList> {
  try {
    const list = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path)))
    const problem = defineEvent('list', LIST_SCHEMA).problemWith(list)
    if (problem) throw new Error(problem.replace(/^data\.?/, ''))
    return list
  } catch (error) {
    throw new UsageError(
      `Cannot read ${path} as the output of tandem events --json, in UTF-8: ${errorLine(error)}`,
    )
  }
}
