import { execFile } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { range } from '../../packages/outbox/test/fixture.ts'
import { createReleaseRig } from '../../packages/outbox/test/release-rig.ts'
import { browserPath, launchBrowser } from '../support/browser.ts'
import { CLI } from '../support/checkout.ts'
import { startConsole } from '../support/console.ts'

const WAITING = 'fuse_id is not null'
/** It has more digits than a JavaScript number. An integer like that would be parked. */
const BIG = '9007199254.740993001'

/** Three messages behind a fuse, `newer` that no process knows, and `typo` that is parked. */
async function createTroubles() {
  const t = await createReleaseRig()
  await t.release(({ n }) => n < 3 && undefined.points)
  const [{ id }] = await t.send(range(3).map((n) => ({ key: `k${n}`, n })))
  await t.rows(`select tandem.enqueue('ping', 'a', '{"key": "a", "n": "7", "big": ${BIG}}', 'typo'),
                       tandem.enqueue('ping', 'b', '{}', 'newer', version => 2)`)
  await t.reach(5, `${WAITING} or unknown_since is not null or status = 'parked'`)
  const tandem = (line, input = '') =>
    new Promise((resolve) => {
      const options = { env: { TANDEM_DATABASE_APP: t.url } }
      execFile(process.execPath, [CLI, ...line.split(' ')], options, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      ).stdin.end(input)
    })
  return { ...t, tandem, waiting: id }
}

const says = (code, text, stream = 'stdout') => ({ code, [stream]: expect.stringMatching(text) })

test('the command line shows what waits for a release, and settles a fuse', async () => {
  const { tandem, waiting, ...t } = await createTroubles()
  const status = await tandem('status --max-age 1ms')
  expect(status).toMatchObject(says(1, /app +1 +main +ping +3 .*TypeError.*points/))
  expect(status.stdout).toMatch(
    /no live process of subscription main knows ping version 2, with 1 waiting, to be parked/,
  )
  expect(await tandem(`trace ${waiting}`)).toMatchObject(says(0, /is waiting for fuse 1 to close: .*\n$/))
  expect(await tandem(`inbox show ${waiting}`)).toMatchObject(says(0, /waits for +fuse 1/))
  expect(await tandem('trace newer')).toMatchObject(says(0, /knows ping version 2.*\n {2}parked at/))
  expect(await tandem('inbox show newer')).toMatchObject(says(0, /^version +2$/m))
  expect(JSON.parse((await tandem('fuse list --json')).stdout).items).toMatchObject([
    { database: 'app', id: '1', waiting: 3 },
  ])

  expect(await tandem('fuse reset 2')).toMatchObject(says(1, /No fuse 2 is blown/, 'stderr'))
  expect(await tandem('fuse reset 1')).toMatchObject(says(0, /is reset/))
  await t.reach(3, `${WAITING} and failed_at > (select closed_at from tandem.fuses)`)
  expect(await tandem('fuse give-up 1')).toMatchObject(says(2, /compensate 3 and park 0.*--yes/, 'stderr'))
  expect(await tandem('fuse give-up 1 --dry-run')).toMatchObject(says(0, /would compensate 3/))
  expect(await tandem('fuse give-up 1 --yes')).toMatchObject(says(0, /3 to be compensated/))
  await t.reach(3, `status = 'compensated'`)
  expect(await tandem('fuse list')).toMatchObject(says(0, /No fuse is blown/))
})

test('the command line edits a payload, and loses no digit', async () => {
  const { tandem, ...t } = await createTroubles()
  const { stdout: payload } = await tandem('inbox show typo --payload')
  const edit = (input) => tandem('inbox edit typo --actor on-call --note quoted', input)
  expect(await edit(payload.replace('"7"', "'7'"))).toMatchObject(says(2, /line 2, column 10/, 'stderr'))
  expect(await edit(Buffer.from(`\ufeff${payload}`, 'utf16le'))).toMatchObject(says(2, /not UTF-8/, 'stderr'))
  const corrected = `\ufeff${payload.replace('"7"', '7').replaceAll('\n', '\r\n')}`
  expect(await edit(corrected)).toMatchObject(says(0, /BEFORE +AFTER\ndata.n +"7" +7\n\n/))
  await t.reach(1, `status = 'done' and data ->> 'big' = '${BIG}'`)
  expect(await edit('{}')).toMatchObject(says(1, /it has been applied/, 'stderr'))

  expect(await tandem('inbox show typo')).toMatchObject(
    says(0, /before any edit\n.*"n": "7".*on-call +quoted.*data.n +"7" +7/s),
  )
  const { stdout: json } = await tandem('inbox show typo --json')
  expect(JSON.parse(json).items).toMatchObject([{ data: { n: 7 }, revision: 1 }])
  expect(json).toContain(`"big": ${BIG}`)
})

test.skipIf(!browserPath)('the console does the same', async () => {
  const t = await createTroubles()
  const server = await startConsole({ TANDEM_DATABASE_APP: t.url })
  const browser = await launchBrowser()
  onTestFinished(() => Promise.all([browser.close(), server.stop()]))
  const page = await browser.newPage()
  const see = (text) => page.getByText(text).first().waitFor()
  const press = (name) => page.getByRole('button', { name, exact: true }).click()
  async function confirm(title) {
    await page.getByRole('heading', { name: title }).waitFor()
    await page.getByLabel('Your name').fill('on-call')
    await page.keyboard.press('Enter')
    await page.getByRole('dialog').waitFor({ state: 'hidden' })
  }

  await page.goto(`${server.url}/inbox/message?database=app&id=${t.waiting}`)
  await see('Waits for fuse 1.')
  await page.getByRole('link', { name: 'See its fuse' }).click()
  await see('Fuse 1 in app is blown: main fails on ping')
  await see('No live process of main in app knows ping version 2')
  await press('Reset fuse 1 in app')
  await confirm('Reset fuse 1 in app?')
  await t.reach(3, `${WAITING} and failed_at > (select closed_at from tandem.fuses)`)
  await press('Give up fuse 1 in app')
  await confirm('Give up on 3 messages?')
  await t.reach(3, `status = 'compensated'`)

  await page.goto(`${server.url}/trace?id=typo`)
  await press('Edit')
  const editor = page.getByLabel('Payload')
  const payload = await editor.inputValue()
  await editor.fill(payload.replace('"7"', 'seven'))
  await see('line 2, column 10')
  await editor.fill(payload.replace('"7"', '7'))
  await see('data.n: "7" → 7')
  await confirm('Edit ping')
  await t.reach(1, `status = 'done' and data ->> 'big' = '${BIG}'`)
  await page.goto(`${server.url}/inbox/message?database=app&id=typo`)
  await Promise.all(['As sent, before any edit', BIG, 'data.n: "7" → 7'].map(see))

  const late = await fetch(`${server.url}/api/databases/app/inbox/edit`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ messageId: 'typo', payload: '{}', actor: 'late' }),
  })
  expect([late.status, (await late.json()).code]).toEqual([409, 'conflict'])
})
