import { readFileSync } from 'node:fs'
import { createPool } from '@tandem/outbox'
import { actions, createAdmin, erase, trace } from '@tandem/outbox/admin'
import { migrate } from '@tandem/points'
import { expect, inject, onTestFinished, test } from 'vitest'
import { sendAgain } from '../../packages/outbox/src/relay/send-again.ts'
import { createDatabase, queryOnce, uniqueName } from '../support/database.ts'
import { giveTroubles, storeInInbox } from '../support/stored-inbox.ts'

const page = ['admin', 'installing']
  .map((name) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8'))
  .join('')

test("the manual's SQL for operators runs, and its grants allow every action", async () => {
  const role = uniqueName('operator')
  const database = await createDatabase()
  const owner = createPool(database.url)
  const pool = createPool(`${database.url}?options=-c%20role%3D${role}`)
  await owner.query(`create role ${role}`)
  onTestFinished(async () => {
    await Promise.all([owner.end(), pool.end()])
    await database.drop()
    await queryOnce(inject('databaseUrl'), `drop role ${role}`)
  })
  await migrate(database.url)
  // The queries and the operator's grants each open with a comment.
  const blocks = [...page.matchAll(/```sql\n(--.*?)```/gs)].map(([, sql]) =>
    sql.replaceAll('tandem_operator', role),
  )
  expect(blocks).toHaveLength(2)
  for (const sql of blocks) await owner.query(sql)

  // For each action, one message that allows it and is named after it.
  await owner.query(`
    insert into tandem.subscriptions values ('s', '{t}', '{t}', true);
    insert into tandem.outbox (message_id, type, data, size_bytes, status, waiting, next_attempt_at) values
      ('retry', 't', '1', 1, 'pending', true, now()), ('discard', 't', '1', 1, 'pending', false, null),
      ('republish', 't', '1', 1, 'published', false, null);
    ${storeInInbox('message_id, subscription, source, type, key, ordered, data, size_bytes, status', `select unnest('{replay,compensate,discard}'::text[]), 's', 'x', 't', 'k', true, '1', 1, 'parked'`)};
    insert into tandem.held (message_id, type, key, data, size_bytes, status, deliver_at) values
      ('commit', 't', 'k', '1', 1, 'scheduled', now()), ('rollback', 't', 'k', '1', 1, 'prepared', null)`)
  const admin = createAdmin({ name: 'points', pool })
  for (const [table, verbs] of Object.entries(actions)) {
    for (const verb of verbs)
      expect((await admin.act(table, verb, { ids: [verb] }, { actor: role })).changed).toBe(1)
  }
  await owner.query(`
    insert into tandem.fuses (subscription, type, cause, last_error, blown_at)
    select 's', unnest('{t,u}'::text[]), 'c', 'e', now();
    ${giveTroubles(`fuse_id = 1, waiting = true, retry_at = 'infinity'`, `message_id = 'compensate'`)}`)
  expect(await admin.giveUpFuse('1', { actor: role })).toMatchObject({ parked: 1 })
  expect(await admin.resetFuse('2', { actor: role })).toMatchObject({ changed: true })
  expect((await admin.edit({ messageId: 'compensate' }, '2', { actor: role })).changes).toHaveLength(1)
  expect(await admin.pause('s', { actor: role })).toMatchObject({ changed: true })
  await owner.query(`
    select tandem.next_epoch();
    insert into tandem.stream_findings values (1, 'restored', 's');
    insert into tandem.subscribers (name, routes, missing)
    values ('s', '[{"type": "t", "since": 0, "until": null}]', '{"from": 1, "through": 1, "count": 1}')`)
  for (const [verb, ...args] of [
    ['acceptLoss', null],
    ['acceptLoss', 's'],
    ['unbind', 's', 't'],
    ['retire', 's'],
  ])
    expect(await admin[verb](...args, { actor: role })).toMatchObject({ changed: true })
  await sendAgain(pool, 's', ['1'])
  await admin.renewStreamId({ actor: role })
  expect((await admin.overview()).backlog.outbox.pending).toBe(3)
  expect(await trace([{ name: 'points', pool }], 'commit')).toMatchObject({ found: true, unreachable: [] })
  expect(
    await erase([{ name: 'points', pool }], { correlationId: 'discard' }, { actor: role }),
  ).toMatchObject({
    databases: [{ outbox: 1, inbox: 1 }],
  })
  await expect(pool.query(`update tandem.actions set actor = ''`)).rejects.toThrow(/permission denied/)
  await expect(pool.query('delete from tandem.actions')).rejects.toThrow(/permission denied/)
})
