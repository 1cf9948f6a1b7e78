import { expect, test } from 'vitest'
import { createFixture, until } from '../../test/fixture.ts'

test('retention is on by default, and deletes only what is finished and old', async () => {
  const f = await createFixture()
  await f.rows(`
    create temporary view ages as select days, now() - days * interval '1 day' as at from unnest('{6,8,31}'::int[]) days;
    insert into tandem.outbox (message_id, type, data, size_bytes, status, waiting, created_at, published_at)
    select status || days, 't', '{}', 2, status, status = 'pending', at, case when status = 'published' then at end
    from ages, unnest('{pending,published,discarded}'::text[]) status;
    insert into tandem.held (message_id, type, data, size_bytes, status, created_at, decided_at)
    select status || days, 't', '{}', 2, status, '2000-01-01', case when status = 'committed' then at end
    from ages, unnest('{parked,committed}'::text[]) status;
    insert into tandem.inbox (subscription, source, message_id, type, ordered, size_bytes, status, received_at, finished_at)
    select 's', 's', status || days, 't', false, 2, status, at, case when status not in ('pending', 'parked') then at end
    from ages, unnest('{pending,parked,done,compensated,discarded}'::text[]) status where days > 6`)
  const ids = async (table) =>
    (await f.rows(`select message_id from tandem.${table} order by 1`)).map((row) => row.message_id).join(' ')
  await Promise.all([f.relay(), f.tandem().start()])

  await until(async () => (await f.count('tandem.held')) < 6 && (await f.count('tandem.inbox')) < 10)
  expect(await ids('outbox')).toBe('discarded6 pending31 pending6 pending8 published6')
  expect(await ids('held')).toBe('committed6 parked31 parked6 parked8')
  expect(await ids('inbox')).toBe(
    'compensated31 compensated8 discarded8 done8 parked31 parked8 pending31 pending8',
  )
})
