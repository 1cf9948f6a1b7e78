// The work of the inbox rows. Both sides send these statements, through pg.

/** No constraint refuses a second entry, so a repeated effect would show. */
export const CREATE_LEDGER = `
  create table accounts (key text primary key, balance bigint not null);
  create table ledger (id bigserial primary key, key text not null, seq integer not null, balance bigint not null)`

export const APPLY_ONE = `
  with account as (
    insert into accounts values ($1, $2::integer)
    on conflict (key) do update set balance = accounts.balance + excluded.balance returning balance)
  insert into ledger (key, seq, balance) select $1, $2, balance from account`

export const APPLY_MANY = `
  with entry as (select * from unnest($1::text[], $2::integer[]) as entry (key, seq)),
  account as (
    insert into accounts select * from entry
    on conflict (key) do update set balance = accounts.balance + excluded.balance returning *)
  insert into ledger (key, seq, balance) select key, seq, balance from entry join account using (key)`
