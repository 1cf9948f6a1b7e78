import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { simulate } from '../../test/stream-model.ts'

const FILES = ['link.ts', 'cursor.ts', 'routes.ts', 'sequencer.ts', 'resend.ts', '../relay/lanes.ts']
const SEEDS = Array.from({ length: 1000 }, (_, seed) => seed)

/** The rules as they are in this folder, with one piece of their text replaced. */
async function loadRules(text = '', replacement = '') {
  const folder = mkdtempSync(join(tmpdir(), 'tandem-rules-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const sources = FILES.map((file) => readFileSync(new URL(file, import.meta.url), 'utf8'))
  if (text) expect(sources.join().split(text), 'the text of the rule occurs once').toHaveLength(2)
  for (const [at, file] of FILES.entries())
    writeFileSync(join(folder, basename(file)), sources[at].replace(text, replacement))
  return Object.assign({}, ...(await Promise.all(FILES.map((file) => import(join(folder, basename(file)))))))
}

test('whatever is dropped, doubled, moved or restored, every subscriber gets everything in order', async () => {
  const rules = await loadRules()
  expect(SEEDS.slice(0, 400).filter((seed) => simulate(rules, seed))).toEqual([])
})

test.each([
  ['nothing is admitted past a gap', 'reordered', 'return false', 'return true'],
  ['a gap is reported', 'lost', 'cursor.gap = { epoch', 'void { epoch'],
  ['a gap closes', 'stalled', ')) cursor.gap = null', ')) void 0'],
  [
    'each epoch has a cursor of its own',
    'lost',
    '(reach.epoch === after.epoch || reach.epoch === epoch)',
    'true',
  ],
  ['a stray is held back', 'reordered', 'noteStray(cursor, carried.type, link.n)', 'void 0'],
  ['a resend releases what a stray held back', 'stalled', 'delete cursor.strays', 'void 0'],
  ['a new route reaches back', 'lost', 'route.since = since', 'void 0'],
  ['a cursor says nothing of a later route', 'lost', '? rewind.from : n', '? n : n'],
  ['an epoch goes on from what was last sent', 'lost', 'last ?? { epoch: START', '{ epoch: START'],
  ['a marker shows the tail', 'lost', '[[subscription, this.lastFor(subscription)]]', '[]'],
  ['a mark stops at an open publish', 'reordered', 'open < 0 ? undefined : open', 'undefined'],
  ['a replaced relay stops', 'reordered', 'stored.epoch === this.epoch', 'true'],
  ['a relay whose mark was lost stops', 'reordered', ' && stored.head === this.marked', ''],
  ['an epoch counts only up to its end', 'lost', 'Math.min(reach.n, end)', 'reach.n'],
  [
    'an unknown epoch does not count',
    'lost',
    ': ends.get(reach.epoch)',
    ': (ends.get(reach.epoch) ?? reach.n)',
  ],
  ['a resend includes what is not marked', 'lost', '...logged.entries, ...unmarked', '...logged.entries'],
  ['a resend passes what was refused', 'stalled', 'deliveries.push({ links: linkTo(through) })', ''],
  [
    'a refusal among several of a key ends the epoch',
    'reordered',
    'if (refusal !== undefined && sent.length > 1) return this.wire.pipelineRefused(refusal)',
    'if (rows.length === 0) return',
  ],
  [
    'the confirms of a key count in its order',
    'reordered',
    'const hadRoom =',
    'if (!refusal) this.events.confirmed(answered); const hadRoom =',
  ],
  ['the window shrinks', 'stalled', 'Math.max(1, Math.floor(sent / 2))', 'before.window'],
])('without the rule that %s, something is %s', async (_rule, fault, text, replacement) => {
  const rules = await loadRules(text, replacement)
  const seed = SEEDS.find((one) => simulate(rules, one) === fault)
  expect(seed).toBeDefined()
  expect(simulate(await loadRules(), seed)).toBeUndefined()
})
