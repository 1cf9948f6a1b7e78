CREATE TYPE payment AS ENUM ('paid', 'pending');
CREATE TYPE order_status AS ENUM ('awaiting_payment', 'placed', 'completed', 'cancelled', 'refunded');
CREATE TYPE cancel_reason AS ENUM (
  'insufficient_points', 'retries_exhausted', 'operator', 'requested', 'payment_failed', 'payment_timeout'
);

CREATE TABLE orders (
  id              uuid PRIMARY KEY,
  idempotency_key text,
  user_id         text NOT NULL,
  items           jsonb NOT NULL,
  currency        text NOT NULL,
  total           bigint NOT NULL,
  redeem_points   bigint NOT NULL,
  amount_due      bigint NOT NULL,
  payment         payment NOT NULL,
  status          order_status NOT NULL,
  points_earned   bigint,
  cancel_reason   cancel_reason,
  paid_at         timestamptz(3),
  created_at      timestamptz(3) NOT NULL,
  updated_at      timestamptz(3) NOT NULL,

  CONSTRAINT orders_amounts_add_up CHECK (redeem_points BETWEEN 0 AND total AND amount_due = total - redeem_points),
  CONSTRAINT orders_cancelled_has_reason CHECK ((status = 'cancelled') = (cancel_reason IS NOT NULL)),
  CONSTRAINT orders_completed_has_points CHECK (status <> 'completed' OR points_earned IS NOT NULL),
  CONSTRAINT orders_placed_is_paid CHECK (status = 'cancelled' OR (status = 'awaiting_payment') = (paid_at IS NULL))
);

CREATE UNIQUE INDEX orders_idempotency_key_key ON orders (idempotency_key);
CREATE INDEX orders_user_id_id_idx ON orders (user_id, id);
CREATE INDEX orders_status_id_idx ON orders (status, id);
