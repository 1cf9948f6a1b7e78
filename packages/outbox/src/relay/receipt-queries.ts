// What the relay records of receipts.

import type pg from 'pg'
import type { Reach } from '../stream/cursor.ts'
import type { Heard } from '../stream/receipt.ts'
import { MAX_TYPES } from '../stream/receipt.ts'
import type { Subscriber } from './subscribers.ts'

const MAX_FINDINGS = 100

export interface Recalled {
  epoch: number
  /** Where it ended here. Null for the current epoch, and for one that this database never had. */
  end: number | null
  /** The subscriber got something in it that this database does not remember sending. */
  forgotten: boolean
}

/**
 * Looks a cursor's epochs up. It is usual for a cursor to be beyond an epoch's end, since a relay may die before
 * its last mark. But the message is then in the outbox still, unless retention has passed that point. A row with
 * its id that was written at another time is another message: a restore takes a serial column back too.
 */
export async function recallEpochs(pool: pg.Pool, reached: Reach[]): Promise<Recalled[]> {
  const asked = reached.map(({ epoch, message }) => ({
    epoch,
    n: message?.n,
    id: message?.id,
    ms: message?.sentAtMs,
  }))
  const { rows } = await pool.query<Recalled>(
    `select to_jsonb(r.epoch) as epoch, e.last_n::float8 as "end",
       e.epoch is null or coalesce(r.n > e.last_n and e.last_n >= tandem.log_floor()
         and (to_timestamp((r.ms - 2) / 1000) <= (select expired_through from tandem.relay)) is not true
         and (select true from tandem.outbox o where o.message_id = r.id
              and (r.ms is null or abs(date_part('epoch', o.created_at) * 1000 - r.ms) < 2)) is null, false) as forgotten
     from jsonb_to_recordset($1) r (epoch bigint, n bigint, id text, ms float8) left join tandem.stream_epochs e using (epoch)`,
    [JSON.stringify(asked)],
  )
  return rows
}

/**
 * Records a receipt, and returns its subscriber with the gap that it had before. Undefined if the epoch has ended.
 * A gap that is no `loss`, but a subscription's wait for what was published before it came, is not counted.
 * During a deployment two versions name different types, so a type is dropped only after none has named it for 10 s.
 */
export async function recordReceipt(
  pool: pg.Pool,
  epoch: number,
  heard: Heard,
  reached: number | undefined,
  loss: boolean,
) {
  const { rows } = await pool.query<{ subscriber: Subscriber; had_gap: boolean }>(
    `insert into tandem.subscribers as b (name, handled, handled_at, heard_at)
     select $2, $3, now(), now() from tandem.stream where epoch = $1
     on conflict (name) do update set
       heard_at = now(), retired_at = null,
       unbound = array(select unnest(b.unbound) except select unnest($3::text[]) order by 1),
       handled = case when b.handled_at < now() - interval '10 seconds' then $3
         else array(select unnest(b.handled) union select unnest($3::text[]) limit ${MAX_TYPES}) end,
       handled_at = case when b.handled_at < now() - interval '10 seconds' or b.handled <@ $3 then now()
         else b.handled_at end,
       acknowledged = coalesce($4, case when $5 then 0 else b.acknowledged end),
       moved_at = case when b.gap_since is null or b.acknowledged <> $4 then now() else b.moved_at end,
       gap_since = case when $5 then coalesce(b.gap_since, now()) end,
       gaps = b.gaps + ($5 and $6 and b.gap_since is null)::integer,
       missing = case when $5 then b.missing end
     returning to_jsonb(b) as subscriber,
       exists (select from tandem.subscribers old where old.name = $2 and old.gap_since is not null) as had_gap`,
    [epoch, heard.subscription, heard.types, reached ?? null, heard.cursor.gap !== null, loss],
  )
  return rows[0]
}

export async function recordFinding(
  pool: pg.Pool,
  kind: 'restored' | 'cloned',
  epoch: number,
  subscription: string,
) {
  const { rows } = await pool.query<{ fresh: boolean }>(
    `insert into tandem.stream_findings as f (epoch, kind, subscription)
     select $1, $2, $3 where $2 = 'cloned' or (select count(*) from tandem.stream_findings where not settled) < ${MAX_FINDINGS}
     on conflict (epoch) do update set kind = $2, subscription = $3, seen_at = now(), settled = false where $2 = 'cloned'
     returning not exists (select from tandem.stream_findings old where old.epoch = $1 and old.kind = $2) as fresh`,
    [epoch, kind, subscription],
  )
  return rows[0]?.fresh === true
}

export async function countBadReceipts(pool: pg.Pool, count: number): Promise<void> {
  await pool.query('update tandem.stream set bad_receipts = bad_receipts + $1', [count])
}
