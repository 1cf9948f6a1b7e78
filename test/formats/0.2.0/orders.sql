
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE TYPE public.cancel_reason AS ENUM (
    'insufficient_points',
    'retries_exhausted',
    'operator',
    'requested',
    'payment_failed',
    'payment_timeout'
);
CREATE TYPE public.order_status AS ENUM (
    'awaiting_payment',
    'placed',
    'completed',
    'cancelled',
    'refunded'
);
CREATE TYPE public.payment AS ENUM (
    'paid',
    'pending'
);
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public._prisma_migrations (
    id character varying(36) NOT NULL,
    checksum character varying(64) NOT NULL,
    finished_at timestamp with time zone,
    migration_name character varying(255) NOT NULL,
    logs text,
    rolled_back_at timestamp with time zone,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    applied_steps_count integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.orders (
    id uuid NOT NULL,
    idempotency_key text,
    user_id text NOT NULL,
    items jsonb NOT NULL,
    currency text NOT NULL,
    total bigint NOT NULL,
    redeem_points bigint NOT NULL,
    amount_due bigint NOT NULL,
    payment public.payment NOT NULL,
    status public.order_status NOT NULL,
    points_earned bigint,
    cancel_reason public.cancel_reason,
    paid_at timestamp(3) with time zone,
    created_at timestamp(3) with time zone NOT NULL,
    updated_at timestamp(3) with time zone NOT NULL,
    CONSTRAINT orders_amounts_add_up CHECK ((((redeem_points >= 0) AND (redeem_points <= total)) AND (amount_due = (total - redeem_points)))),
    CONSTRAINT orders_cancelled_has_reason CHECK (((status = 'cancelled'::public.order_status) = (cancel_reason IS NOT NULL))),
    CONSTRAINT orders_completed_has_points CHECK (((status <> 'completed'::public.order_status) OR (points_earned IS NOT NULL))),
    CONSTRAINT orders_placed_is_paid CHECK (((status = 'cancelled'::public.order_status) OR ((status = 'awaiting_payment'::public.order_status) = (paid_at IS NULL))))
);
INSERT INTO public._prisma_migrations (id, checksum, finished_at, migration_name, logs, rolled_back_at, started_at, applied_steps_count) VALUES
	('678e87b0-fec2-4690-9cb4-c7267cb76a43', 'eadf3b5d388d71673e353efec5ee2c3a86526f6a1b88b1f70cedf43c03255fc4', '2027-01-02 16:14:52.037136+00', '20261201000000_create_orders', NULL, NULL, '2027-01-02 16:14:51.983678+00', 1);
INSERT INTO public.orders (id, idempotency_key, user_id, items, currency, total, redeem_points, amount_due, payment, status, points_earned, cancel_reason, paid_at, created_at, updated_at) VALUES
	('01a2d72e-c039-71ce-bbcb-ec48d1f93f01', '487db173-7034-40be-b892-52046cae6df6', 'compensated', '[{"sku": "mug", "quantity": 1, "unitPrice": 1000}]', 'USD', 1000, 5, 995, 'paid', 'cancelled', NULL, 'insufficient_points', '2027-01-02 16:14:55.033+00', '2027-01-02 16:14:55.033+00', '2027-01-02 16:14:55.412+00'),
	('01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', '8ee2dbd6-c898-48c2-8405-0cf59c39f628', 'parked', '[{"sku": "mug", "quantity": 1, "unitPrice": 1000}]', 'USD', 1000, 0, 1000, 'paid', 'refunded', 10, NULL, '2027-01-02 16:14:55.444+00', '2027-01-02 16:14:55.444+00', '2027-01-02 16:14:55.537+00'),
	('01a2d72e-c263-761d-b387-14cc427d236d', 'da6c92ae-7842-4de4-9a51-80b7ed333d40', 'parked', '[{"sku": "mug", "quantity": 1, "unitPrice": 2000}]', 'USD', 2000, 0, 2000, 'paid', 'placed', NULL, NULL, '2027-01-02 16:14:55.587+00', '2027-01-02 16:14:55.587+00', '2027-01-02 16:14:55.587+00'),
	('01a2d72e-c27e-76f2-80ad-5a18daee7105', 'bc108f4e-7823-46de-9729-03acd6dbe83f', 'prepared', '[{"sku": "mug", "quantity": 1, "unitPrice": 3000}]', 'USD', 3000, 0, 3000, 'pending', 'awaiting_payment', NULL, NULL, NULL, '2027-01-02 16:14:55.614+00', '2027-01-02 16:14:55.614+00'),
	('01a2d72e-c2a5-7488-b63e-80c5fbcdacb0', '6a68e314-2a63-4f0f-9750-f35baacc28a5', 'queued', '[{"sku": "mug", "quantity": 1, "unitPrice": 4000}]', 'USD', 4000, 0, 4000, 'paid', 'placed', NULL, NULL, '2027-01-02 16:14:55.653+00', '2027-01-02 16:14:55.653+00', '2027-01-02 16:14:55.653+00'),
	('01a2d72e-c2f4-7277-af92-8263d9ae10a1', 'e973e22a-afae-4fcd-a276-f18863709efc', 'pending', '[{"sku": "mug", "quantity": 1, "unitPrice": 5000}]', 'USD', 5000, 0, 5000, 'paid', 'placed', NULL, NULL, '2027-01-02 16:14:55.732+00', '2027-01-02 16:14:55.732+00', '2027-01-02 16:14:55.732+00');
ALTER TABLE ONLY public._prisma_migrations
    ADD CONSTRAINT _prisma_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX orders_idempotency_key_key ON public.orders USING btree (idempotency_key);
CREATE INDEX orders_status_id_idx ON public.orders USING btree (status, id);
CREATE INDEX orders_user_id_id_idx ON public.orders USING btree (user_id, id);

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
INSERT INTO tandem.cursors (subscription, stream, state, heard_at, moved_at) VALUES
	('orders', 'c65c9645-5cd9-4daa-8d0d-c5c0f7311709', '{"gap": null, "reached": [{"n": 2, "epoch": 1798906495195026, "message": {"n": 2, "id": "01a2d72e-c1d4-7177-805c-e64d2e34200f"}}]}', '2027-01-02 16:14:55.499035+00', '2027-01-02 16:14:55.499035+00');
INSERT INTO tandem.held ("position", message_id, type, key, data, size_bytes, subject, correlation_id, causation_id, traceparent, status, deliver_at, checks, next_check_at, last_error, requested, decided_by, created_at, decided_at, version, headers, check_log) OVERRIDING SYSTEM VALUE VALUES
	(1, '01a2d72e-c27e-76f2-80ad-5a18daee7105', 'order.placed', 'prepared', '{"userId": "prepared", "orderId": "01a2d72e-c27e-76f2-80ad-5a18daee7105", "currency": "USD", "amountDue": 3000, "redeemPoints": 0}', 121, '01a2d72e-c27e-76f2-80ad-5a18daee7105', '01a2d72e-c27e-76f2-80ad-5a18daee7105', NULL, NULL, 'prepared', NULL, 0, '2027-01-02 16:44:55.618693+00', NULL, NULL, NULL, '2027-01-02 16:14:55.618725+00', NULL, 1, NULL, NULL);
INSERT INTO tandem.inbox ("position", subscription, source, message_id, type, key, ordered, data, raw, size_bytes, subject, correlation_id, causation_id, traceparent, sent_at, status, attempts, last_error, next_attempt_at, claim_id, claimed_until, compensation_reason, outages, outage_ms, deaths, quarantine, parked_reason, failed_at, received_at, finished_at, contested, version, unknown_since, fuse_id, fuse_state, cleared_by, headers, replayed_from) OVERRIDING SYSTEM VALUE VALUES
	(1, 'orders', 'points', '01a2d72e-c039-7d77-81c6-205c93987131', 'points.failed', 'compensated', true, '{"reason": "insufficient_points", "userId": "compensated", "orderId": "01a2d72e-c039-71ce-bbcb-ec48d1f93f01"}', NULL, 480, '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', NULL, '2027-01-02 16:14:55.361+00', 'done', 1, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:55.389495+00', '2027-01-02 16:14:55.421885+00', false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(2, 'orders', 'points', '01a2d72e-c1d4-7177-805c-e64d2e34200f', 'points.applied', 'parked', true, '{"userId": "parked", "orderId": "01a2d72e-c1d4-7756-8e88-7a1a2c8c819a", "pointsEarned": 10, "pointsRedeemed": 0}', NULL, 479, '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', NULL, '2027-01-02 16:14:55.487+00', 'done', 1, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:55.499035+00', '2027-01-02 16:14:55.505871+00', false, 1, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO tandem.key_locks (key, created_at) VALUES
	('compensated', '2027-01-02 16:14:55.11226+00'),
	('parked', '2027-01-02 16:14:55.444467+00'),
	('queued', '2027-01-02 16:14:55.654397+00'),
	('pending', '2027-01-02 16:14:55.733002+00');
INSERT INTO tandem.migrations (id, checksum, finished_at, migration_name, logs, rolled_back_at, started_at, applied_steps_count) VALUES
	('7054adf0-978a-4b0c-8719-9840d7018e03', '31f5c18adb33409823e3ce31e823a95b9fc4d2123cb176fbd54c358bcd879a41', '2027-01-02 16:14:51.827762+00', '001_outbox', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('a37b6457-e2d4-48fb-b117-4e448d3f2fd0', '46ed7a457be00aba3551c0270c15585be1728eacfea2142eb9ae855d4e60cc2c', '2027-01-02 16:14:51.849709+00', '002_inbox', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('4b771c8f-2df1-4fbe-9cba-3feb59afe544', '1a3e66e8dee9889616840c9b749ef1fcab6443109fe126e37b8c6d9d0499a76c', '2027-01-02 16:14:51.862387+00', '003_held', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('e45bf96b-1bf7-40ec-9ae6-71597cfb35d4', '0c5453ed27f83c6f91e57b87b1150657345476766b95491c0d3ae626f98c00d0', '2027-01-02 16:14:51.87638+00', '004_operations', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('abd349a0-b544-4536-9085-22570bf01fb8', '8af0673c39b7179edf4a9bf3006b8483e81ab5fab9053ff9c94834c1e177e14b', '2027-01-02 16:14:51.879489+00', '005_guard', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('9d9f93fb-9e26-4176-9108-512b15225680', '5dda79fb4a6cfb0d195fbec9d02ebb8275f8245faae26c9ca3aa4be4d9926733', '2027-01-02 16:14:51.881074+00', '006_source', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('581a9b54-eeab-495b-8178-baf81480103f', '90b2a385995cc05d7cbb2988134cb18e201074ab60aa96df05cbf58e53ac6944', '2027-01-02 16:14:51.910091+00', '007_streams', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('1bb34c2f-5631-439b-a9e1-a712cd39318e', '2e7d948aec14ab5b6ffaf85177e11481c8299326b7ff64a790d4f476a9843eb6', '2027-01-02 16:14:51.927775+00', '008_releases', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('7a813777-0a41-4da4-84d9-f0279d0c9643', '7cf452c950fdc0305afaf40c6c1728662507227a02c17a448b6f244d6ce58d22', '2027-01-02 16:14:51.928823+00', '009_edits', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('f626993a-584d-4ff1-8a6a-575a3750fc3b', 'ed23a84fcd61de8c8c80e4c4f187cd66ae9b88ac3cf5db2514e8e6988f83aa67', '2027-01-02 16:14:51.940349+00', '010_calls', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('7c4a7b04-303c-45bb-8a42-9274118039ba', '372b80ab843af6f1d9fdebafd0ab71a258fb6e852fe226632fa0a65f6a204556', '2027-01-02 16:14:51.944669+00', '011_history', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('7de3bf83-4df2-4f0f-a2b1-5ec528c7e1c8', '2460bc377dbb18ffa68112aca7324be87458fdadec037c40f85a79b1bc043d07', '2027-01-02 16:14:51.956938+00', '012_sagas', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('acb2c411-99df-463b-b6c2-3be2dafacf9c', '3ab89ed8d6b43bb3902aa6706a8960183b7df97971bed5e696437eb43fd71afa', '2027-01-02 16:14:51.961138+00', '013_fairness', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1),
	('29fad28e-1367-4e7a-8f0a-cb9bdeade2e2', '577f57aedea9f6d44a23bba27fff5201a54e7bc2659bcf25218ae4a35855088e', '2027-01-02 16:14:51.963136+00', '014_bounds', NULL, NULL, '2027-01-02 16:14:51.775694+00', 1);
INSERT INTO tandem.outbox ("position", message_id, type, key, data, size_bytes, subject, correlation_id, causation_id, traceparent, status, waiting, attempts, last_error, next_attempt_at, created_at, published_at, first_published_at, version, headers) OVERRIDING SYSTEM VALUE VALUES
	(1, '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', 'order.placed', 'compensated', '{"userId": "compensated", "orderId": "01a2d72e-c039-71ce-bbcb-ec48d1f93f01", "currency": "USD", "amountDue": 995, "redeemPoints": 5}', 123, '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:55.147929+00', '2027-01-02 16:14:55.228828+00', NULL, 1, NULL),
	(2, '01a2d72e-c039-7668-8658-07f80ef7f34c', 'order.cancelled', 'compensated', '{"reason": "insufficient_points", "userId": "compensated", "orderId": "01a2d72e-c039-71ce-bbcb-ec48d1f93f01", "currency": "USD", "amountDue": 995}', 137, '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', '01a2d72e-c039-7d77-81c6-205c93987131', NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:55.419248+00', '2027-01-02 16:14:55.454602+00', NULL, 1, NULL),
	(3, '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', 'order.placed', 'parked', '{"userId": "parked", "orderId": "01a2d72e-c1d4-7756-8e88-7a1a2c8c819a", "currency": "USD", "amountDue": 1000, "redeemPoints": 0}', 119, '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:55.448698+00', '2027-01-02 16:14:55.480808+00', NULL, 1, NULL),
	(4, '01a2d72e-c231-71f8-a5ea-d2486cc3fb6d', 'order.refunded', 'parked', '{"userId": "parked", "orderId": "01a2d72e-c1d4-7756-8e88-7a1a2c8c819a"}', 68, '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:55.538305+00', '2027-01-02 16:14:55.568838+00', NULL, 1, NULL),
	(5, '01a2d72e-c263-761d-b387-14cc427d236d', 'order.placed', 'parked', '{"userId": "parked", "orderId": "01a2d72e-c263-761d-b387-14cc427d236d", "currency": "USD", "amountDue": 2000, "redeemPoints": 0}', 119, '01a2d72e-c263-761d-b387-14cc427d236d', '01a2d72e-c263-761d-b387-14cc427d236d', NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:55.590452+00', '2027-01-02 16:14:55.621222+00', NULL, 1, NULL),
	(6, '01a2d72e-c2a5-7488-b63e-80c5fbcdacb0', 'order.placed', 'queued', '{"userId": "queued", "orderId": "01a2d72e-c2a5-7488-b63e-80c5fbcdacb0", "currency": "USD", "amountDue": 4000, "redeemPoints": 0}', 119, '01a2d72e-c2a5-7488-b63e-80c5fbcdacb0', '01a2d72e-c2a5-7488-b63e-80c5fbcdacb0', NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:55.659326+00', '2027-01-02 16:14:55.689387+00', NULL, 1, NULL),
	(7, '01a2d72e-c2f4-7277-af92-8263d9ae10a1', 'order.placed', 'pending', '{"userId": "pending", "orderId": "01a2d72e-c2f4-7277-af92-8263d9ae10a1", "currency": "USD", "amountDue": 5000, "redeemPoints": 0}', 120, '01a2d72e-c2f4-7277-af92-8263d9ae10a1', '01a2d72e-c2f4-7277-af92-8263d9ae10a1', NULL, NULL, 'pending', false, 0, NULL, NULL, '2027-01-02 16:14:55.737731+00', NULL, NULL, 1, NULL);
INSERT INTO tandem.relay (only_row, holder, lease_until, topology, queues, queues_seen_at, routes, claimed_source, expired_through) VALUES
	(true, NULL, NULL, '{"source": "orders", "exchange": "tandem", "subscriptions": [{"name": "points", "types": ["order.placed", "order.refunded"]}], "unsubscribedTypes": ["order.cancelled"]}', '[{"depth": 0, "queue": "tandem.points", "consumers": 1, "subscription": "points"}]', '2027-01-02 16:14:55.305515+00', '[{"type": "order.placed", "since": null, "source": "orders", "subscription": "points"}, {"type": "order.refunded", "since": null, "source": "orders", "subscription": "points"}]', 'orders', '-infinity');
INSERT INTO tandem.stream (only_row, id, epoch, head, prelude, began_at, bad_receipts) VALUES
	(true, 'bc329eb4-496e-40e2-9a32-e5c633edadda', 1798906495192306, 6, 0, '2027-01-02 16:14:54.709575+00', 0);
INSERT INTO tandem.stream_epochs (epoch, last_n) VALUES
	(1798906494711436, 0),
	(1798906495009079, 0),
	(1798906495192306, NULL);
INSERT INTO tandem.stream_log (last_n, first_n, positions, logged_at) VALUES
	(1, 1, '{1}', '2027-01-02 16:14:55.228828+00'),
	(2, 2, '{2}', '2027-01-02 16:14:55.454602+00'),
	(3, 3, '{3}', '2027-01-02 16:14:55.480808+00'),
	(4, 4, '{4}', '2027-01-02 16:14:55.568838+00'),
	(5, 5, '{5}', '2027-01-02 16:14:55.621222+00'),
	(6, 6, '{6}', '2027-01-02 16:14:55.689387+00');
INSERT INTO tandem.subscribers (name, routes, in_topology, handled, handled_at, unbound, retired_at, untidy, last_epoch, last_n, begins, excused, acknowledged, heard_at, moved_at, gap_since, missing, gaps, resent) VALUES
	('orders', '[{"type": "points.applied", "since": 0, "until": null}, {"type": "points.failed", "since": 0, "until": null}]', false, '{points.applied,points.failed}', '2027-01-02 16:14:55.183074+00', '{}', NULL, false, NULL, NULL, NULL, 0, NULL, '2027-01-02 16:14:55.183074+00', NULL, NULL, NULL, 0, 0),
	('points', '[{"type": "order.placed", "since": 0, "until": null}, {"type": "order.refunded", "since": 0, "until": null}]', true, '{order.placed,order.refunded}', '2027-01-02 16:14:54.988037+00', '{}', NULL, false, 1798906495192306, 6, NULL, 0, NULL, '2027-01-02 16:14:54.988037+00', '2027-01-02 16:14:54.988037+00', NULL, NULL, 0, 0);
INSERT INTO tandem.subscriptions (name, types, compensated_types, ordered, paused, upgraded, began_at, rate_limit) VALUES
	('orders', '{points.applied,points.failed}', '{}', true, false, false, '2027-01-02 16:14:54.969847+00', NULL);
SELECT pg_catalog.setval('tandem.actions_id_seq', 1, false);
SELECT pg_catalog.setval('tandem.fuses_id_seq', 1, false);
SELECT pg_catalog.setval('tandem.held_position_seq', 1, true);
SELECT pg_catalog.setval('tandem.inbox_failures_id_seq', 1, false);
SELECT pg_catalog.setval('tandem.inbox_position_seq', 2, true);
SELECT pg_catalog.setval('tandem.outbox_position_seq', 7, true);
SELECT pg_catalog.setval('tandem.saga_log_position_seq', 1, false);
SELECT pg_catalog.setval('tandem.sagas_position_seq', 1, false);
