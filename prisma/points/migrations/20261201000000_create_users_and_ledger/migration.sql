CREATE TYPE user_status AS ENUM ('active', 'frozen');
CREATE TYPE entry_kind AS ENUM ('order', 'refund');

CREATE TABLE users (
  id              text PRIMARY KEY,
  status          user_status NOT NULL DEFAULT 'active',
  balance         bigint NOT NULL DEFAULT 0,
  lifetime_points bigint NOT NULL DEFAULT 0
);

CREATE TABLE ledger (
  id            bigserial,
  user_id       text NOT NULL,
  order_id      text NOT NULL,
  kind          entry_kind NOT NULL,
  points        bigint NOT NULL,
  earned        bigint NOT NULL,
  balance_after bigint NOT NULL,
  created_at    timestamptz(3) NOT NULL DEFAULT clock_timestamp(),

  PRIMARY KEY (user_id, id),
  CONSTRAINT ledger_only_orders_earn CHECK (CASE kind WHEN 'order' THEN earned >= 0 ELSE earned <= 0 END)
);

CREATE UNIQUE INDEX ledger_order_id_kind_key ON ledger (order_id, kind);
