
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
CREATE TYPE public.entry_kind AS ENUM (
    'order',
    'refund'
);
CREATE TYPE public.user_status AS ENUM (
    'active',
    'frozen'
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
CREATE TABLE public.ledger (
    id bigint NOT NULL,
    user_id text NOT NULL,
    order_id text NOT NULL,
    kind public.entry_kind NOT NULL,
    points bigint NOT NULL,
    earned bigint NOT NULL,
    balance_after bigint NOT NULL,
    created_at timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
    CONSTRAINT ledger_only_orders_earn CHECK (
CASE kind
    WHEN 'order'::public.entry_kind THEN (earned >= 0)
    ELSE (earned <= 0)
END)
);
CREATE SEQUENCE public.ledger_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.ledger_id_seq OWNED BY public.ledger.id;
CREATE TABLE public.users (
    id text NOT NULL,
    status public.user_status DEFAULT 'active'::public.user_status NOT NULL,
    balance bigint DEFAULT 0 NOT NULL,
    lifetime_points bigint DEFAULT 0 NOT NULL
);
ALTER TABLE ONLY public.ledger ALTER COLUMN id SET DEFAULT nextval('public.ledger_id_seq'::regclass);
INSERT INTO public._prisma_migrations (id, checksum, finished_at, migration_name, logs, rolled_back_at, started_at, applied_steps_count) VALUES
	('2cd04657-be7d-4af2-bc5c-5924b8742bc6', '395337e038807889a941a3c9fc00dcd5e02cf849b584239b33c80084b66e184d', '2027-01-02 16:14:52.283371+00', '20261201000000_create_users_and_ledger', NULL, NULL, '2027-01-02 16:14:52.001234+00', 1);
INSERT INTO public.ledger (id, user_id, order_id, kind, points, earned, balance_after, created_at) VALUES
	(1, 'parked', '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', 'order', 10, 10, 10, '2027-01-02 16:14:55.483+00');
INSERT INTO public.users (id, status, balance, lifetime_points) VALUES
	('parked', 'active', 10, 10);
SELECT pg_catalog.setval('public.ledger_id_seq', 2, true);
ALTER TABLE ONLY public._prisma_migrations
    ADD CONSTRAINT _prisma_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (user_id, id);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX ledger_order_id_kind_key ON public.ledger USING btree (order_id, kind);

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
	('points', 'bc329eb4-496e-40e2-9a32-e5c633edadda', '{"gap": null, "reached": [{"n": 5, "epoch": 1798906495192306, "message": {"n": 5, "id": "01a2d72e-c263-761d-b387-14cc427d236d"}}]}', '2027-01-02 16:14:55.595139+00', '2027-01-02 16:14:55.595139+00');
INSERT INTO tandem.fuses (id, subscription, type, cause, last_error, failed_at, blown_at, probe, probes, probed_by, next_probe_at, closed_at, closed_by, releasing, spent) OVERRIDING SYSTEM VALUE VALUES
	(1, 'points', 'order.refunded', 'SQLSTATE 23514: Invalid `prisma.ledgerEntry.create()` invocation: Database error. Code: `…`. Message: `new row for relation "ledger" violates check constraint "no_refunds"`', 'Invalid `prisma.ledgerEntry.create()` invocation:
Database error. Code: `23514`. Message: `new row for relation "ledger" violates check constraint "no_refunds"`', '2027-01-02 16:14:55.561223+00', NULL, NULL, 0, NULL, NULL, NULL, NULL, false, '[{"at": "2027-01-02T16:14:55.563344+00:00", "key": "parked", "until": "2027-01-02T16:15:05.561223+00:00"}]');
INSERT INTO tandem.inbox ("position", subscription, source, message_id, type, key, ordered, data, raw, size_bytes, subject, correlation_id, causation_id, traceparent, sent_at, status, attempts, last_error, next_attempt_at, claim_id, claimed_until, compensation_reason, outages, outage_ms, deaths, quarantine, parked_reason, failed_at, received_at, finished_at, contested, version, unknown_since, fuse_id, fuse_state, cleared_by, headers, replayed_from) OVERRIDING SYSTEM VALUE VALUES
	(1, 'points', 'orders', '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', 'order.placed', 'compensated', true, '{"userId": "compensated", "orderId": "01a2d72e-c039-71ce-bbcb-ec48d1f93f01", "currency": "USD", "amountDue": 995, "redeemPoints": 5}', NULL, 449, '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', NULL, NULL, '2027-01-02 16:14:55.147+00', 'compensated', 1, 'Cannot redeem 5 of 0 points', NULL, NULL, NULL, 'insufficient_points', 0, 0, 0, NULL, NULL, '2027-01-02 16:14:55.351025+00', '2027-01-02 16:14:55.207642+00', '2027-01-02 16:14:55.364931+00', false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(2, 'points', 'orders', '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', 'order.placed', 'parked', true, '{"userId": "parked", "orderId": "01a2d72e-c1d4-7756-8e88-7a1a2c8c819a", "currency": "USD", "amountDue": 1000, "redeemPoints": 0}', NULL, 440, '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', NULL, NULL, '2027-01-02 16:14:55.448+00', 'done', 1, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:55.45827+00', '2027-01-02 16:14:55.490208+00', false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(3, 'points', 'orders', '01a2d72e-c231-71f8-a5ea-d2486cc3fb6d', 'order.refunded', 'parked', true, '{"userId": "parked", "orderId": "01a2d72e-c1d4-7756-8e88-7a1a2c8c819a"}', NULL, 385, '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', NULL, NULL, '2027-01-02 16:14:55.538+00', 'parked', 1, 'Invalid `prisma.ledgerEntry.create()` invocation:
Database error. Code: `23514`. Message: `new row for relation "ledger" violates check constraint "no_refunds"`', NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 'retries_exhausted', '2027-01-02 16:14:55.564301+00', '2027-01-02 16:14:55.544076+00', NULL, false, 1, NULL, 1, NULL, NULL, NULL, NULL),
	(4, 'points', 'orders', '01a2d72e-c263-761d-b387-14cc427d236d', 'order.placed', 'parked', true, '{"userId": "parked", "orderId": "01a2d72e-c263-761d-b387-14cc427d236d", "currency": "USD", "amountDue": 2000, "redeemPoints": 0}', NULL, 440, '01a2d72e-c263-761d-b387-14cc427d236d', '01a2d72e-c263-761d-b387-14cc427d236d', NULL, NULL, '2027-01-02 16:14:55.59+00', 'pending', 0, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:55.595139+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO tandem.inbox_failures (id, "position", attempt, kind, error, stack, failed_at) OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 1, 'rejection', 'Cannot redeem 5 of 0 points', 'Rejection: Cannot redeem 5 of 0 points
    at judgeOrder (file:///services/points/dist/rules.js:9:15)
    at Object.applyOrder [as handle] (file:///services/points/dist/apply-order.js:12:30)
    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)
    at async inside (file:///packages/outbox/dist/inbox/apply.js:79:13)
    at async file:///packages/outbox/dist/outbox/transaction.js:105:31
    at async inside (file:///packages/outbox/dist/database/run-guarded.js:37:23)
    at async file:///packages/outbox/dist/database/run-guarded.js:47:32
    at async Proxy._transactionWithCallback (/node_modules/.pnpm/@prisma+client@7.10.1_prisma@7.10.1_@types+node@20.19.43_@types+react-dom@19.3.0_@types_f40552deef52af2b5befd33927a8f582/node_modules/@prisma/client/runtime/client.js:99:4854)
    at async attempt (file:///packages/outbox/dist/database/run-guarded.js:57:9)
    at async runGuarded (file:///packages/outbox/dist/database/run-guarded.js:14:16)', '2027-01-02 16:14:55.347938+00'),
	(2, 3, 1, 'error', 'Invalid `prisma.ledgerEntry.create()` invocation:
Database error. Code: `23514`. Message: `new row for relation "ledger" violates check constraint "no_refunds"`', 'PrismaClientKnownRequestError: Invalid `prisma.ledgerEntry.create()` invocation:
Database error. Code: `23514`. Message: `new row for relation "ledger" violates check constraint "no_refunds"`
    at vn.handleRequestError (/node_modules/.pnpm/@prisma+client@7.10.1_prisma@7.10.1_@types+node@20.19.43_@types+react-dom@19.3.0_@types_f40552deef52af2b5befd33927a8f582/node_modules/@prisma/client/runtime/client.js:65:8640)
    at vn.handleAndLogRequestError (/node_modules/.pnpm/@prisma+client@7.10.1_prisma@7.10.1_@types+node@20.19.43_@types+react-dom@19.3.0_@types_f40552deef52af2b5befd33927a8f582/node_modules/@prisma/client/runtime/client.js:65:7929)
    at vn.request (/node_modules/.pnpm/@prisma+client@7.10.1_prisma@7.10.1_@types+node@20.19.43_@types+react-dom@19.3.0_@types_f40552deef52af2b5befd33927a8f582/node_modules/@prisma/client/runtime/client.js:65:7636)
    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)
    at async a (/node_modules/.pnpm/@prisma+client@7.10.1_prisma@7.10.1_@types+node@20.19.43_@types+react-dom@19.3.0_@types_f40552deef52af2b5befd33927a8f582/node_modules/@prisma/client/runtime/client.js:99:6921)
    at async writeEntry (file:///services/points/dist/ledger.js:17:5)
    at async Shares.takeTurns (file:///packages/outbox/dist/inbox/shares.js:24:17)
    at async inside (file:///packages/outbox/dist/inbox/apply.js:79:13)
    at async file:///packages/outbox/dist/outbox/transaction.js:105:31
    at async inside (file:///packages/outbox/dist/database/run-guarded.js:37:23)', '2027-01-02 16:14:55.561223+00');
INSERT INTO tandem.key_locks (key, created_at) VALUES
	('compensated', '2027-01-02 16:14:55.355296+00'),
	('parked', '2027-01-02 16:14:55.466091+00');
INSERT INTO tandem.migrations (id, checksum, finished_at, migration_name, logs, rolled_back_at, started_at, applied_steps_count) VALUES
	('760d1b0c-0504-4d54-a2b7-c169dc0ed52e', '31f5c18adb33409823e3ce31e823a95b9fc4d2123cb176fbd54c358bcd879a41', '2027-01-02 16:14:51.828816+00', '001_outbox', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('9cd41de5-d3d5-4381-a2ca-da0d9bee69c3', '46ed7a457be00aba3551c0270c15585be1728eacfea2142eb9ae855d4e60cc2c', '2027-01-02 16:14:51.855071+00', '002_inbox', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('e3abb65c-c29d-4d75-8b7b-4437e51a3d42', '1a3e66e8dee9889616840c9b749ef1fcab6443109fe126e37b8c6d9d0499a76c', '2027-01-02 16:14:51.865959+00', '003_held', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('150565a7-4863-4528-8bef-db0720c376bf', '0c5453ed27f83c6f91e57b87b1150657345476766b95491c0d3ae626f98c00d0', '2027-01-02 16:14:51.888591+00', '004_operations', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('79b8fbaf-5f01-4352-8da3-74172140bb4a', '8af0673c39b7179edf4a9bf3006b8483e81ab5fab9053ff9c94834c1e177e14b', '2027-01-02 16:14:51.892374+00', '005_guard', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('6239bb33-f5bd-4981-9517-b62523c08c07', '5dda79fb4a6cfb0d195fbec9d02ebb8275f8245faae26c9ca3aa4be4d9926733', '2027-01-02 16:14:51.89458+00', '006_source', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('727c5bb2-d1c9-4e45-a062-85610a1fb884', '90b2a385995cc05d7cbb2988134cb18e201074ab60aa96df05cbf58e53ac6944', '2027-01-02 16:14:51.91918+00', '007_streams', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('52743636-dff3-43b2-8ba1-71132c95b479', '2e7d948aec14ab5b6ffaf85177e11481c8299326b7ff64a790d4f476a9843eb6', '2027-01-02 16:14:51.934266+00', '008_releases', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('7c020e99-a101-4d42-8132-bfdf0c4bc2dd', '7cf452c950fdc0305afaf40c6c1728662507227a02c17a448b6f244d6ce58d22', '2027-01-02 16:14:51.935695+00', '009_edits', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('5d5c2082-7533-441f-b99b-e272a6a30a23', 'ed23a84fcd61de8c8c80e4c4f187cd66ae9b88ac3cf5db2514e8e6988f83aa67', '2027-01-02 16:14:51.945855+00', '010_calls', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('be31839e-dd22-4a8a-ad3e-46cd96aa43a3', '372b80ab843af6f1d9fdebafd0ab71a258fb6e852fe226632fa0a65f6a204556', '2027-01-02 16:14:51.951449+00', '011_history', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('18f495df-4689-4210-b561-1ccd744d5a11', '2460bc377dbb18ffa68112aca7324be87458fdadec037c40f85a79b1bc043d07', '2027-01-02 16:14:51.973344+00', '012_sagas', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('992b793a-17b9-45db-8667-1f9b4700d0f1', '3ab89ed8d6b43bb3902aa6706a8960183b7df97971bed5e696437eb43fd71afa', '2027-01-02 16:14:51.97875+00', '013_fairness', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1),
	('06ff6a0c-6088-4280-9ed8-88f9a753913d', '577f57aedea9f6d44a23bba27fff5201a54e7bc2659bcf25218ae4a35855088e', '2027-01-02 16:14:51.980291+00', '014_bounds', NULL, NULL, '2027-01-02 16:14:51.774202+00', 1);
INSERT INTO tandem.outbox ("position", message_id, type, key, data, size_bytes, subject, correlation_id, causation_id, traceparent, status, waiting, attempts, last_error, next_attempt_at, created_at, published_at, first_published_at, version, headers) OVERRIDING SYSTEM VALUE VALUES
	(1, '01a2d72e-c039-7d77-81c6-205c93987131', 'points.failed', 'compensated', '{"reason": "insufficient_points", "userId": "compensated", "orderId": "01a2d72e-c039-71ce-bbcb-ec48d1f93f01"}', 104, '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', '01a2d72e-c039-71ce-bbcb-ec48d1f93f01', NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:55.361726+00', '2027-01-02 16:14:55.410884+00', NULL, 1, NULL),
	(2, '01a2d72e-c1d4-7177-805c-e64d2e34200f', 'points.applied', 'parked', '{"userId": "parked", "orderId": "01a2d72e-c1d4-7756-8e88-7a1a2c8c819a", "pointsEarned": 10, "pointsRedeemed": 0}', 105, '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', '01a2d72e-c1d4-7756-8e88-7a1a2c8c819a', NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:55.487896+00', '2027-01-02 16:14:55.521799+00', NULL, 1, NULL);
INSERT INTO tandem.relay (only_row, holder, lease_until, topology, queues, queues_seen_at, routes, claimed_source, expired_through) VALUES
	(true, NULL, NULL, '{"source": "points", "exchange": "tandem", "subscriptions": [{"name": "orders", "types": ["points.applied", "points.failed"]}], "unsubscribedTypes": []}', '[{"depth": 0, "queue": "tandem.orders", "consumers": 1, "subscription": "orders"}]', '2027-01-02 16:14:55.306833+00', '[{"type": "points.applied", "since": null, "source": "points", "subscription": "orders"}, {"type": "points.failed", "since": null, "source": "points", "subscription": "orders"}]', 'points', '-infinity');
INSERT INTO tandem.stream (only_row, id, epoch, head, prelude, began_at, bad_receipts) VALUES
	(true, 'c65c9645-5cd9-4daa-8d0d-c5c0f7311709', 1798906495195026, 2, 0, '2027-01-02 16:14:54.718687+00', 0);
INSERT INTO tandem.stream_epochs (epoch, last_n) VALUES
	(1798906494720437, 0),
	(1798906495000571, 0),
	(1798906495195026, NULL);
INSERT INTO tandem.stream_log (last_n, first_n, positions, logged_at) VALUES
	(1, 1, '{1}', '2027-01-02 16:14:55.410884+00'),
	(2, 2, '{2}', '2027-01-02 16:14:55.521799+00');
INSERT INTO tandem.subscribers (name, routes, in_topology, handled, handled_at, unbound, retired_at, untidy, last_epoch, last_n, begins, excused, acknowledged, heard_at, moved_at, gap_since, missing, gaps, resent) VALUES
	('points', '[{"type": "order.placed", "since": 0, "until": null}, {"type": "order.refunded", "since": 0, "until": null}]', false, '{order.placed,order.refunded}', '2027-01-02 16:14:54.985997+00', '{}', NULL, false, NULL, NULL, NULL, 0, NULL, '2027-01-02 16:14:54.985997+00', NULL, NULL, NULL, 0, 0),
	('orders', '[{"type": "points.applied", "since": 0, "until": null}, {"type": "points.failed", "since": 0, "until": null}]', true, '{points.applied,points.failed}', '2027-01-02 16:14:55.185262+00', '{}', NULL, false, 1798906495195026, 2, NULL, 0, NULL, '2027-01-02 16:14:55.185262+00', '2027-01-02 16:14:55.185262+00', NULL, NULL, 0, 0);
INSERT INTO tandem.subscriptions (name, types, compensated_types, ordered, paused, upgraded, began_at, rate_limit) VALUES
	('points', '{order.placed,order.refunded}', '{order.placed}', true, false, false, '2027-01-02 16:14:54.885011+00', NULL);
SELECT pg_catalog.setval('tandem.actions_id_seq', 1, false);
SELECT pg_catalog.setval('tandem.fuses_id_seq', 1, true);
SELECT pg_catalog.setval('tandem.held_position_seq', 1, false);
SELECT pg_catalog.setval('tandem.inbox_failures_id_seq', 2, true);
SELECT pg_catalog.setval('tandem.inbox_position_seq', 4, true);
SELECT pg_catalog.setval('tandem.outbox_position_seq', 2, true);
SELECT pg_catalog.setval('tandem.saga_log_position_seq', 1, false);
SELECT pg_catalog.setval('tandem.sagas_position_seq', 1, false);
