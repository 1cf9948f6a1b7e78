import type { EntryKind, Prisma, UserStatus } from './generated/client.ts'

/** What a handler needs to know before it writes an entry for one order. */
export interface Account {
  /** `busy` while another transaction holds the user's row; `absent` when there is no row. */
  status: UserStatus | 'busy' | 'absent'
  balance: bigint
  /** From the order's entry of kind `order`, if it has one. */
  points: bigint | null
  earned: bigint | null
  refunded: boolean
}

export interface Entry {
  userId: string
  orderId: string
  points: bigint
  earned: bigint
}

/**
 * Locks the user of each message until the commit, so that no status change slips between the check and the
 * entry. A row that is locked already is not waited for, or one user would hold up the whole batch.
 */
export async function lockAccounts<Message extends { data: { userId: string; orderId: string } }>(
  tx: Prisma.TransactionClient,
  messages: readonly Message[],
): Promise<[Message, Account][]> {
  const accounts = await tx.$queryRaw<Account[]>`
    SELECT coalesce(locked.status::text, (SELECT 'busy' FROM users WHERE id = wanted.user_id), 'absent') AS status,
           coalesce(locked.balance, 0) AS balance, entries.*
    FROM unnest(${messages.map(({ data }) => data.userId)}::text[],
                ${messages.map(({ data }) => data.orderId)}::text[]) WITH ORDINALITY AS wanted (user_id, order_id, n)
    LEFT JOIN LATERAL (
      SELECT status, balance FROM users WHERE id = wanted.user_id FOR UPDATE SKIP LOCKED
    ) locked ON true
    CROSS JOIN LATERAL (
      SELECT min(points) FILTER (WHERE kind = 'order') AS points,
             min(earned) FILTER (WHERE kind = 'order') AS earned,
             count(*) FILTER (WHERE kind = 'refund') > 0 AS refunded
      FROM ledger WHERE order_id = wanted.order_id
    ) entries
    ORDER BY wanted.n`
  return accounts.map((account, index) => [messages[index] as Message, account])
}

/**
 * Writes at most one entry per user and moves their balances, creating users with their first order.
 * Gives the users written. Left out is one who had no row to lock, and has been created frozen since.
 */
export async function writeEntries(
  tx: Prisma.TransactionClient,
  kind: EntryKind,
  entries: Entry[],
): Promise<Set<string>> {
  if (entries.length === 0) return new Set()
  const written = await tx.$queryRaw<{ user_id: string }[]>`
    WITH entry AS (
      SELECT * FROM unnest(
        ${entries.map(({ userId }) => userId)}::text[], ${entries.map(({ orderId }) => orderId)}::text[],
        ${entries.map(({ points }) => points)}::bigint[], ${entries.map(({ earned }) => earned)}::bigint[]
      ) AS entry (user_id, order_id, points, earned)
    ), account AS (
      INSERT INTO users (id, balance, lifetime_points)
      SELECT user_id, points, earned FROM entry
      ON CONFLICT (id) DO UPDATE
      SET balance = users.balance + excluded.balance,
          lifetime_points = users.lifetime_points + excluded.lifetime_points
      WHERE users.status = 'active' OR ${kind === 'refund'}
      RETURNING id, balance
    )
    INSERT INTO ledger (user_id, order_id, kind, points, earned, balance_after)
    SELECT user_id, order_id, ${kind}::entry_kind, points, earned, account.balance
    FROM entry JOIN account ON account.id = entry.user_id
    RETURNING user_id`
  return new Set(written.map((row) => row.user_id))
}
