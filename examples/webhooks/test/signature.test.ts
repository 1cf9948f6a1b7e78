import { createHmac } from 'node:crypto'
import { expect, onTestFinished, test } from 'vitest'
import { deliver } from '../src/deliver.ts'
import { startReceiver } from '../src/receiver.ts'

const key = Buffer.alloc(24, 0xfe)
const secret = `whsec_${key.toString('base64')}`

test('webhooks are signed as Standard Webhooks says, and an old or altered one is refused', async () => {
  const { url, arrivals, close } = await startReceiver(secret, { max: 100, perMs: 1 })
  onTestFinished(close)
  const body = '{"customer":"zoë","invoice":1}'
  const post = (ageSeconds, sent = body) => {
    const timestamp = `${Math.floor(Date.now() / 1000) - ageSeconds}`
    const signature = createHmac('sha256', key).update(`id.${timestamp}.${body}`).digest('base64')
    const headers = {
      'webhook-id': 'id',
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    }
    return fetch(url, { method: 'POST', body: sent, headers })
  }

  await post(0)
  await post(600)
  await post(0, body.replace('1', '2'))
  // On a loaded machine it may give up before the answer comes, but the request has gone by then.
  await deliver({ id: 'id', data: JSON.parse(body) }, { url, secret }, new AbortController().signal).catch(
    () => {},
  )

  const answers = () => arrivals.map(({ answer }) => answer)
  await expect.poll(answers, { timeout: 30_000 }).toEqual(['accepted', 'forged', 'forged', 'accepted'])
})
