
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
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.effects (
    id integer NOT NULL,
    key text,
    n integer
);
CREATE SEQUENCE public.effects_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.effects_id_seq OWNED BY public.effects.id;
ALTER TABLE ONLY public.effects ALTER COLUMN id SET DEFAULT nextval('public.effects_id_seq'::regclass);
INSERT INTO public.effects (id, key, n) VALUES
	(1, 'done', 1),
	(2, 'compensated', -1),
	(3, 'done', 2),
	(4, 'saga', 1);
SELECT pg_catalog.setval('public.effects_id_seq', 4, true);
ALTER TABLE ONLY public.effects
    ADD CONSTRAINT effects_pkey PRIMARY KEY (id);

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
INSERT INTO tandem.actions (id, actor, action, message_id, correlation_id, subscription, note, acted_at, edited_position, payload_before, payload_after, changes, run, follows, batch, filter, parked_at, parked_reason) OVERRIDING SYSTEM VALUE VALUES
	(1, 'ops', 'inbox.discard', 'discarded-1', NULL, 'main', NULL, '2027-01-02 16:14:57.432285+00', NULL, NULL, NULL, NULL, '7a1b46de-a17e-4455-a43a-c9fbd1468b4a', false, 1, NULL, '2027-01-02 16:14:57.145059+00', 'rejected'),
	(2, 'ops', 'inbox.edit', 'edited-0', NULL, 'main', NULL, '2027-01-02 16:14:57.437722+00', 5, '{"n": 0, "key": "edited"}', '{"n": 1, "key": "edited"}', '[{"path": "data.n", "after": "1", "before": "0"}]', NULL, false, NULL, NULL, '2027-01-02 16:14:57.148756+00', 'rejected'),
	(3, 'ops', 'outbox.republish', 'done-1', NULL, NULL, NULL, '2027-01-02 16:14:57.458279+00', NULL, NULL, NULL, NULL, 'e8ecacae-b243-49f1-b909-c49c3ae0a11f', false, 2, NULL, NULL, NULL),
	(4, 'ops', 'outbox.republish', 'compensated-1', NULL, NULL, NULL, '2027-01-02 16:14:57.458279+00', NULL, NULL, NULL, NULL, 'e8ecacae-b243-49f1-b909-c49c3ae0a11f', true, NULL, NULL, NULL, NULL),
	(5, 'ops', 'outbox.discard', 'queued-4', NULL, NULL, NULL, '2027-01-02 16:14:57.506908+00', NULL, NULL, NULL, NULL, '7404d890-8726-4981-87ba-69fdc6f83240', false, 1, NULL, NULL, NULL);
INSERT INTO tandem.cursors (subscription, stream, state, heard_at, moved_at) VALUES
	('flow', '78be02aa-0a7d-4887-a907-43659b9a9ac9', '{"gap": null, "reached": [{"n": 30, "epoch": 1798906497013730, "message": {"n": 30, "id": "1a29e0b0-78a7-8b20-8ff7-c506dc56ba88"}}]}', '2027-01-02 16:14:57.161992+00', '2027-01-02 16:14:57.161992+00'),
	('main', '78be02aa-0a7d-4887-a907-43659b9a9ac9', '{"gap": null, "reached": [{"n": 31, "epoch": 1798906497013730, "message": {"n": 31, "id": "saga-0-b3129f9be80cb1983dc32c21"}}]}', '2027-01-02 16:14:57.182092+00', '2027-01-02 16:14:57.182092+00'),
	('slow', '78be02aa-0a7d-4887-a907-43659b9a9ac9', '{"gap": null, "reached": [{"n": 41, "epoch": 1798906497013730, "message": {"n": 41, "id": "running-2"}}]}', '2027-01-02 16:14:57.472074+00', '2027-01-02 16:14:57.472074+00');
INSERT INTO tandem.fuses (id, subscription, type, cause, last_error, failed_at, blown_at, probe, probes, probed_by, next_probe_at, closed_at, closed_by, releasing, spent) OVERRIDING SYSTEM VALUE VALUES
	(1, 'main', 'buggy', 'TypeError: A bug', 'A bug', '2027-01-02 16:14:57.154447+00', '2027-01-02 16:14:57.154447+00', NULL, 0, 'b6a949e7-4e62-4525-8b27-d7b3696f415c', '2027-01-02 16:14:57.587855+00', NULL, NULL, false, '[]');
INSERT INTO tandem.held ("position", message_id, type, key, data, size_bytes, subject, correlation_id, causation_id, traceparent, status, deliver_at, checks, next_check_at, last_error, requested, decided_by, created_at, decided_at, version, headers, check_log) OVERRIDING SYSTEM VALUE VALUES
	(1, 'scheduled-1', 'job', 'scheduled', '{"n": 1, "key": "scheduled"}', 25, NULL, NULL, NULL, NULL, 'scheduled', '2027-01-02 16:15:57.045+00', 0, NULL, NULL, NULL, NULL, '2027-01-02 16:14:57.050597+00', NULL, 1, NULL, NULL),
	(2, '01a2d72e-c820-76d3-ad89-1e4ac01149c4', 'job', 'prepared', '{"n": 1, "key": "prepared"}', 24, NULL, NULL, NULL, NULL, 'prepared', NULL, 0, '2027-01-02 16:15:57.060193+00', NULL, NULL, NULL, '2027-01-02 16:14:57.060226+00', NULL, 1, NULL, NULL),
	(3, '77a49a26-0e99-87e7-87b8-db4738981fb7', 'tandem.saga.flow', NULL, '{"id": "saga", "step": null, "action": "timeout"}', 44, 'saga', 'saga-0', 'saga-0', NULL, 'scheduled', '2027-01-02 17:14:57.066+00', 0, NULL, NULL, NULL, NULL, '2027-01-02 16:14:57.067254+00', NULL, 1, NULL, NULL);
INSERT INTO tandem.inbox ("position", subscription, source, message_id, type, key, ordered, data, raw, size_bytes, subject, correlation_id, causation_id, traceparent, sent_at, status, attempts, last_error, next_attempt_at, claim_id, claimed_until, compensation_reason, outages, outage_ms, deaths, quarantine, parked_reason, failed_at, received_at, finished_at, contested, version, unknown_since, fuse_id, fuse_state, cleared_by, headers, replayed_from) OVERRIDING SYSTEM VALUE VALUES
	(11, 'main', 'app', 'retry-2', 'job', 'retry', true, '{"n": 2, "key": "retry"}', NULL, 190, NULL, NULL, NULL, NULL, '2027-01-02 16:14:56.978+00', 'pending', 0, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.049245+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(12, 'main', 'app', 'parked-2', 'job', 'parked', true, '{"n": 2, "key": "parked"}', NULL, 193, NULL, NULL, NULL, NULL, '2027-01-02 16:14:56.99+00', 'pending', 0, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.049245+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(14, 'main', 'app', 'edited-2', 'job', 'edited', true, '{"n": 2, "key": "edited"}', NULL, 193, NULL, NULL, NULL, NULL, '2027-01-02 16:14:57.007+00', 'pending', 0, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.049245+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(15, 'main', 'app', 'fuse-2', 'buggy', 'fuse', true, '{"n": 2, "key": "fuse"}', NULL, 189, NULL, NULL, NULL, NULL, '2027-01-02 16:14:57.014+00', 'pending', 0, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.049245+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(16, 'main', 'app', 'unknown-2', 'novel', 'unknown', true, '{"n": 2, "key": "unknown"}', NULL, 198, NULL, NULL, NULL, NULL, '2027-01-02 16:14:57.024+00', 'pending', 0, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.049245+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(3, 'main', 'app', 'parked-1', 'job', 'parked', true, '{"n": 1, "key": "parked"}', NULL, 193, NULL, NULL, NULL, NULL, '2027-01-02 16:14:56.984+00', 'parked', 1, 'refused', NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 'rejected', '2027-01-02 16:14:57.157657+00', '2027-01-02 16:14:57.039379+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(6, 'main', 'app', 'fuse-1', 'buggy', 'fuse', true, '{"n": 1, "key": "fuse"}', NULL, 189, NULL, NULL, NULL, NULL, '2027-01-02 16:14:57.01+00', 'pending', 0, 'A bug', '2027-01-03 16:14:57.159169+00', NULL, NULL, NULL, 0, 0, 0, NULL, NULL, '2027-01-02 16:14:57.159169+00', '2027-01-02 16:14:57.039379+00', NULL, false, 1, NULL, 1, 'waiting', NULL, NULL, NULL),
	(22, 'slow', 'app', 'running-2', 'slow', 'running', true, '{"n": 2, "key": "running"}', NULL, 197, NULL, NULL, NULL, NULL, '2027-01-02 16:14:57.462+00', 'pending', 0, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.472074+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(9, 'flow', 'app', 'saga-0', 'began', 'saga', true, '{"n": 0, "key": "saga"}', NULL, 189, NULL, NULL, NULL, NULL, '2027-01-02 16:14:57.029+00', 'done', 1, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.04434+00', '2027-01-02 16:14:57.078793+00', false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 'main', 'app', 'done-1', 'job', 'done', true, '{"n": 1, "key": "done"}', NULL, 187, NULL, NULL, NULL, NULL, '2027-01-02 16:14:56.914+00', 'done', 1, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.039379+00', '2027-01-02 16:14:57.096794+00', false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(19, 'flow', 'app', '1a29e0b0-78a7-8b20-8ff7-c506dc56ba88', 'packed', 'saga', true, '{"n": 2, "key": "saga"}', NULL, 293, NULL, 'saga-0', 'saga-0-7b515838591086bdb780efaf', NULL, '2027-01-02 16:14:57.127+00', 'done', 1, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.161992+00', '2027-01-02 16:14:57.172759+00', false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(7, 'main', 'app', 'compensated-1', 'risky', 'compensated', true, '{"n": 1, "key": "compensated"}', NULL, 210, NULL, NULL, NULL, NULL, '2027-01-02 16:14:57.019+00', 'compensated', 1, 'refused', NULL, NULL, NULL, 'refused', 0, 0, 0, NULL, NULL, '2027-01-02 16:14:57.093229+00', '2027-01-02 16:14:57.039379+00', '2027-01-02 16:14:57.109624+00', false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(18, 'main', '', 'unreadable:a2bca6ae-dd06-4f1e-aa7a-f9e5d5f36be0', '', NULL, false, NULL, '\x6e6f206576656e74', 8, NULL, NULL, NULL, NULL, NULL, 'parked', 0, 'Not a readable CloudEvent: the body is not JSON in UTF-8', NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 'unreadable', '2027-01-02 16:14:57.118207+00', '2027-01-02 16:14:57.118207+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(10, 'main', 'app', 'done-2', 'job', 'done', true, '{"n": 2, "key": "done"}', NULL, 187, NULL, NULL, NULL, NULL, '2027-01-02 16:14:56.966+00', 'done', 1, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.049245+00', '2027-01-02 16:14:57.118978+00', false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(17, 'main', 'app', 'saga-0-7b515838591086bdb780efaf', 'pack', 'saga', true, '{"n": 1, "key": "saga"}', NULL, 261, NULL, 'saga-0', 'saga-0', NULL, '2027-01-02 16:14:57.067+00', 'done', 1, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.106008+00', '2027-01-02 16:14:57.130467+00', false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(2, 'main', 'app', 'retry-1', 'job', 'retry', true, '{"n": 1, "key": "retry"}', NULL, 190, NULL, NULL, NULL, NULL, '2027-01-02 16:14:56.974+00', 'pending', 1, 'Not yet', '2027-01-02 16:15:57.150958+00', NULL, NULL, NULL, 0, 0, 0, NULL, NULL, '2027-01-02 16:14:57.150959+00', '2027-01-02 16:14:57.039379+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(20, 'main', 'app', 'saga-0-b3129f9be80cb1983dc32c21', 'ship', 'saga', true, '{"n": 2, "key": "saga"}', NULL, 291, NULL, 'saga-0', '1a29e0b0-78a7-8b20-8ff7-c506dc56ba88', NULL, '2027-01-02 16:14:57.169+00', 'pending', 1, 'No courier', '2027-01-02 16:15:57.185829+00', NULL, NULL, NULL, 0, 0, 0, NULL, NULL, '2027-01-02 16:14:57.18583+00', '2027-01-02 16:14:57.182092+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(8, 'main', 'app', 'unknown-1', 'novel', 'unknown', true, '{"n": 1, "key": "unknown"}', NULL, 198, NULL, NULL, NULL, NULL, '2027-01-02 16:14:57.022+00', 'pending', 0, 'Subscription main has no handler for novel', '2027-01-02 17:14:57.403944+00', NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.039379+00', NULL, false, 1, '2027-01-02 16:14:57.403944+00', NULL, NULL, NULL, NULL, NULL),
	(4, 'main', 'app', 'discarded-1', 'job', 'discarded', true, '{"n": 1, "key": "discarded"}', NULL, 202, NULL, NULL, NULL, NULL, '2027-01-02 16:14:56.994+00', 'discarded', 1, 'refused', NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 'rejected', '2027-01-02 16:14:57.145059+00', '2027-01-02 16:14:57.039379+00', '2027-01-02 16:14:57.432285+00', false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(13, 'main', 'app', 'discarded-2', 'job', 'discarded', true, '{"n": 2, "key": "discarded"}', NULL, 202, NULL, NULL, NULL, NULL, '2027-01-02 16:14:56.997+00', 'pending', 0, NULL, '2027-01-02 16:14:57.432285+00', NULL, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.049245+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(5, 'main', 'app', 'edited-0', 'job', 'edited', true, '{"n": 1, "key": "edited"}', NULL, 25, NULL, NULL, NULL, NULL, '2027-01-02 16:14:57.001+00', 'pending', 0, 'refused', '2027-01-02 16:14:57.437722+00', NULL, NULL, NULL, 0, 0, 0, NULL, NULL, '2027-01-02 16:14:57.148756+00', '2027-01-02 16:14:57.039379+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(21, 'slow', 'app', 'running-1', 'slow', 'running', true, '{"n": 1, "key": "running"}', NULL, 197, NULL, NULL, NULL, NULL, '2027-01-02 16:14:57.461+00', 'pending', 0, NULL, '2027-01-02 16:14:57.466139+00', '00360c44-1ef3-4f23-8cba-9d7dbe4170f9', '2027-01-02 16:15:07.469413+00', NULL, 0, 0, 0, NULL, NULL, NULL, '2027-01-02 16:14:57.466139+00', NULL, false, 1, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO tandem.inbox_failures (id, "position", attempt, kind, error, stack, failed_at) OVERRIDING SYSTEM VALUE VALUES
	(1, 7, 1, 'rejection', 'refused', 'Rejection: refused
    at <anonymous> (/test/formats/app.ts:50:28)
    at Object.handle (/test/formats/app.ts:24:39)
    at file:///packages/outbox/dist/inbox/call-handler.js:29:28
    at file:///packages/outbox/dist/inbox/call-handler.js:66:20
    at withSpan (file:///packages/outbox/dist/runtime/tracing.js:36:79)
    at around (file:///packages/outbox/dist/inbox/call-handler.js:64:12)
    at callInTransaction (file:///packages/outbox/dist/inbox/call-handler.js:24:12)
    at call (file:///packages/outbox/dist/inbox/apply.js:30:28)
    at file:///packages/outbox/dist/inbox/apply.js:33:28
    at inside (file:///packages/outbox/dist/inbox/apply.js:79:19)', '2027-01-02 16:14:57.090421+00'),
	(2, 4, 1, 'rejection', 'refused', 'Rejection: refused
    at faultOfJob (/test/formats/app.ts:33:74)
    at Object.handle (/test/formats/app.ts:24:39)
    at file:///packages/outbox/dist/inbox/call-handler.js:29:28
    at file:///packages/outbox/dist/inbox/call-handler.js:66:20
    at withSpan (file:///packages/outbox/dist/runtime/tracing.js:36:79)
    at around (file:///packages/outbox/dist/inbox/call-handler.js:64:12)
    at callInTransaction (file:///packages/outbox/dist/inbox/call-handler.js:24:12)
    at call (file:///packages/outbox/dist/inbox/apply.js:30:28)
    at file:///packages/outbox/dist/inbox/apply.js:33:28
    at inside (file:///packages/outbox/dist/inbox/apply.js:79:19)', '2027-01-02 16:14:57.142895+00'),
	(3, 5, 1, 'rejection', 'refused', 'Rejection: refused
    at faultOfJob (/test/formats/app.ts:33:74)
    at Object.handle (/test/formats/app.ts:24:39)
    at file:///packages/outbox/dist/inbox/call-handler.js:29:28
    at file:///packages/outbox/dist/inbox/call-handler.js:66:20
    at withSpan (file:///packages/outbox/dist/runtime/tracing.js:36:79)
    at around (file:///packages/outbox/dist/inbox/call-handler.js:64:12)
    at callInTransaction (file:///packages/outbox/dist/inbox/call-handler.js:24:12)
    at call (file:///packages/outbox/dist/inbox/apply.js:30:28)
    at file:///packages/outbox/dist/inbox/apply.js:33:28
    at inside (file:///packages/outbox/dist/inbox/apply.js:79:19)', '2027-01-02 16:14:57.147862+00'),
	(4, 2, 1, 'error', 'Not yet', 'Setback: Not yet
    at faultOfJob (/test/formats/app.ts:32:33)
    at Object.handle (/test/formats/app.ts:24:39)
    at file:///packages/outbox/dist/inbox/call-handler.js:29:28
    at file:///packages/outbox/dist/inbox/call-handler.js:66:20
    at withSpan (file:///packages/outbox/dist/runtime/tracing.js:36:79)
    at around (file:///packages/outbox/dist/inbox/call-handler.js:64:12)
    at callInTransaction (file:///packages/outbox/dist/inbox/call-handler.js:24:12)
    at call (file:///packages/outbox/dist/inbox/apply.js:30:28)
    at file:///packages/outbox/dist/inbox/apply.js:33:28
    at inside (file:///packages/outbox/dist/inbox/apply.js:79:19)', '2027-01-02 16:14:57.147623+00'),
	(5, 3, 1, 'rejection', 'refused', 'Rejection: refused
    at faultOfJob (/test/formats/app.ts:33:74)
    at Object.handle (/test/formats/app.ts:24:39)
    at file:///packages/outbox/dist/inbox/call-handler.js:29:28
    at file:///packages/outbox/dist/inbox/call-handler.js:66:20
    at withSpan (file:///packages/outbox/dist/runtime/tracing.js:36:79)
    at around (file:///packages/outbox/dist/inbox/call-handler.js:64:12)
    at callInTransaction (file:///packages/outbox/dist/inbox/call-handler.js:24:12)
    at call (file:///packages/outbox/dist/inbox/apply.js:30:28)
    at file:///packages/outbox/dist/inbox/apply.js:33:28
    at inside (file:///packages/outbox/dist/inbox/apply.js:79:19)', '2027-01-02 16:14:57.149822+00'),
	(6, 6, 1, 'fuse', 'A bug', 'TypeError: A bug
    at <anonymous> (/test/formats/app.ts:48:34)
    at Object.handle (/test/formats/app.ts:24:39)
    at file:///packages/outbox/dist/inbox/call-handler.js:29:28
    at file:///packages/outbox/dist/inbox/call-handler.js:66:20
    at withSpan (file:///packages/outbox/dist/runtime/tracing.js:36:79)
    at around (file:///packages/outbox/dist/inbox/call-handler.js:64:12)
    at callInTransaction (file:///packages/outbox/dist/inbox/call-handler.js:24:12)
    at call (file:///packages/outbox/dist/inbox/apply.js:30:28)
    at file:///packages/outbox/dist/inbox/apply.js:33:28
    at inside (file:///packages/outbox/dist/inbox/apply.js:79:19)', '2027-01-02 16:14:57.154447+00'),
	(7, 20, 1, 'error', 'No courier', 'Setback: No courier
    at <anonymous> (/test/formats/app.ts:54:33)
    at Object.handle (/test/formats/app.ts:24:39)
    at file:///packages/outbox/dist/inbox/call-handler.js:29:28
    at file:///packages/outbox/dist/inbox/call-handler.js:66:20
    at withSpan (file:///packages/outbox/dist/runtime/tracing.js:36:79)
    at around (file:///packages/outbox/dist/inbox/call-handler.js:64:12)
    at callInTransaction (file:///packages/outbox/dist/inbox/call-handler.js:24:12)
    at call (file:///packages/outbox/dist/inbox/apply.js:30:28)
    at file:///packages/outbox/dist/inbox/apply.js:33:28
    at inside (file:///packages/outbox/dist/inbox/apply.js:79:19)', '2027-01-02 16:14:57.185018+00');
INSERT INTO tandem.key_locks (key, created_at) VALUES
	('done', '2027-01-02 16:14:56.907951+00'),
	('retry', '2027-01-02 16:14:56.96775+00'),
	('parked', '2027-01-02 16:14:56.983911+00'),
	('discarded', '2027-01-02 16:14:56.993277+00'),
	('edited', '2027-01-02 16:14:57.000059+00'),
	('fuse', '2027-01-02 16:14:57.008609+00'),
	('compensated', '2027-01-02 16:14:57.018271+00'),
	('unknown', '2027-01-02 16:14:57.021566+00'),
	('saga', '2027-01-02 16:14:57.02844+00'),
	('refused', '2027-01-02 16:14:57.029806+00'),
	('queued', '2027-01-02 16:14:57.444732+00'),
	('running', '2027-01-02 16:14:57.460557+00');
INSERT INTO tandem.migrations (id, checksum, finished_at, migration_name, logs, rolled_back_at, started_at, applied_steps_count) VALUES
	('b07f693a-82a3-4603-82f8-32d008eaee6c', '31f5c18adb33409823e3ce31e823a95b9fc4d2123cb176fbd54c358bcd879a41', '2027-01-02 16:14:56.707323+00', '001_outbox', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('580cfc54-f118-495a-92da-9c4a532d43e0', '46ed7a457be00aba3551c0270c15585be1728eacfea2142eb9ae855d4e60cc2c', '2027-01-02 16:14:56.720293+00', '002_inbox', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('67d0fd33-020b-4e33-a4e6-1b16ef4182ca', '1a3e66e8dee9889616840c9b749ef1fcab6443109fe126e37b8c6d9d0499a76c', '2027-01-02 16:14:56.727261+00', '003_held', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('02501297-0149-4728-94f3-f00ee140b170', '0c5453ed27f83c6f91e57b87b1150657345476766b95491c0d3ae626f98c00d0', '2027-01-02 16:14:56.736359+00', '004_operations', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('76e88a01-5c47-40bf-8b64-e83fe2d237d0', '8af0673c39b7179edf4a9bf3006b8483e81ab5fab9053ff9c94834c1e177e14b', '2027-01-02 16:14:56.73863+00', '005_guard', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('c40c19b4-d542-4413-b7e8-a2100de86b29', '5dda79fb4a6cfb0d195fbec9d02ebb8275f8245faae26c9ca3aa4be4d9926733', '2027-01-02 16:14:56.739487+00', '006_source', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('b425cad3-1588-4424-b2d2-ccec80c54c1c', '90b2a385995cc05d7cbb2988134cb18e201074ab60aa96df05cbf58e53ac6944', '2027-01-02 16:14:56.753426+00', '007_streams', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('7a04b5e2-511b-40b9-9e61-c77d5bec3b3b', '2e7d948aec14ab5b6ffaf85177e11481c8299326b7ff64a790d4f476a9843eb6', '2027-01-02 16:14:56.7637+00', '008_releases', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('546c8e59-9cfe-4159-ad42-b60f9aed1b1c', '7cf452c950fdc0305afaf40c6c1728662507227a02c17a448b6f244d6ce58d22', '2027-01-02 16:14:56.764459+00', '009_edits', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('46e052b8-3ebf-4d1a-bc59-5e37a7da015a', 'ed23a84fcd61de8c8c80e4c4f187cd66ae9b88ac3cf5db2514e8e6988f83aa67', '2027-01-02 16:14:56.770476+00', '010_calls', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('f7a41d6e-5454-4f20-b85b-0c63ccdfc09a', '372b80ab843af6f1d9fdebafd0ab71a258fb6e852fe226632fa0a65f6a204556', '2027-01-02 16:14:56.773951+00', '011_history', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('c41d0928-f830-4f59-9f5c-d986ced518c0', '2460bc377dbb18ffa68112aca7324be87458fdadec037c40f85a79b1bc043d07', '2027-01-02 16:14:56.785137+00', '012_sagas', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('98705268-782f-49a8-b76c-2bb5f808fdf2', '3ab89ed8d6b43bb3902aa6706a8960183b7df97971bed5e696437eb43fd71afa', '2027-01-02 16:14:56.788794+00', '013_fairness', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1),
	('f7e643b6-1b03-4062-88db-d0241f7f2187', '577f57aedea9f6d44a23bba27fff5201a54e7bc2659bcf25218ae4a35855088e', '2027-01-02 16:14:56.790018+00', '014_bounds', NULL, NULL, '2027-01-02 16:14:56.681113+00', 1);
INSERT INTO tandem.outbox ("position", message_id, type, key, data, size_bytes, subject, correlation_id, causation_id, traceparent, status, waiting, attempts, last_error, next_attempt_at, created_at, published_at, first_published_at, version, headers) OVERRIDING SYSTEM VALUE VALUES
	(18, 'refused-2', 'untaken', 'refused', '{"n": 2, "key": "refused"}', 23, NULL, NULL, NULL, NULL, 'pending', true, 0, NULL, NULL, '2027-01-02 16:14:57.036809+00', NULL, NULL, 1, NULL),
	(2, 'done-2', 'job', 'done', '{"n": 2, "key": "done"}', 20, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:56.966174+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(3, 'retry-1', 'job', 'retry', '{"n": 1, "key": "retry"}', 21, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:56.97403+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(4, 'retry-2', 'job', 'retry', '{"n": 2, "key": "retry"}', 21, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:56.97837+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(5, 'parked-1', 'job', 'parked', '{"n": 1, "key": "parked"}', 22, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:56.984544+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(6, 'parked-2', 'job', 'parked', '{"n": 2, "key": "parked"}', 22, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:56.990132+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(7, 'discarded-1', 'job', 'discarded', '{"n": 1, "key": "discarded"}', 25, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:56.994899+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(8, 'discarded-2', 'job', 'discarded', '{"n": 2, "key": "discarded"}', 25, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:56.997236+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(9, 'edited-0', 'job', 'edited', '{"n": 0, "key": "edited"}', 22, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.001619+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(10, 'edited-2', 'job', 'edited', '{"n": 2, "key": "edited"}', 22, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.007285+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(11, 'fuse-1', 'buggy', 'fuse', '{"n": 1, "key": "fuse"}', 20, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.010916+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(12, 'fuse-2', 'buggy', 'fuse', '{"n": 2, "key": "fuse"}', 20, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.014386+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(14, 'unknown-1', 'novel', 'unknown', '{"n": 1, "key": "unknown"}', 23, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.022309+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(15, 'unknown-2', 'novel', 'unknown', '{"n": 2, "key": "unknown"}', 23, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.024084+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(16, 'saga-0', 'began', 'saga', '{"n": 0, "key": "saga"}', 20, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.029013+00', '2027-01-02 16:14:57.059415+00', NULL, 1, NULL),
	(19, 'saga-0-7b515838591086bdb780efaf', 'pack', 'saga', '{"n": 1, "key": "saga"}', 20, NULL, 'saga-0', 'saga-0', NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.067497+00', '2027-01-02 16:14:57.125909+00', NULL, 1, NULL),
	(20, '1a29e0b0-78a7-8b20-8ff7-c506dc56ba88', 'packed', 'saga', '{"n": 2, "key": "saga"}', 20, NULL, 'saga-0', 'saga-0-7b515838591086bdb780efaf', NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.127831+00', '2027-01-02 16:14:57.1846+00', NULL, 1, NULL),
	(21, 'saga-0-b3129f9be80cb1983dc32c21', 'ship', 'saga', '{"n": 2, "key": "saga"}', 20, NULL, 'saga-0', '1a29e0b0-78a7-8b20-8ff7-c506dc56ba88', NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.169933+00', '2027-01-02 16:14:57.1846+00', NULL, 1, NULL),
	(17, 'refused-1', 'untaken', 'refused', '{"n": 1, "key": "refused"}', 23, NULL, NULL, NULL, NULL, 'pending', true, 2, 'No queue is bound to untaken on exchange tandem', '2027-01-02 16:14:58.107068+00', '2027-01-02 16:14:57.030291+00', NULL, NULL, 1, NULL),
	(1, 'done-1', 'job', 'done', '{"n": 1, "key": "done"}', 20, NULL, NULL, NULL, NULL, 'published', false, 2, NULL, NULL, '2027-01-02 16:14:56.914573+00', '2027-01-02 16:14:57.474935+00', '2027-01-02 16:14:57.059415+00', 1, NULL),
	(13, 'compensated-1', 'risky', 'compensated', '{"n": 1, "key": "compensated"}', 27, NULL, NULL, NULL, NULL, 'published', false, 2, NULL, NULL, '2027-01-02 16:14:57.019324+00', '2027-01-02 16:14:57.474935+00', '2027-01-02 16:14:57.059415+00', 1, NULL),
	(22, 'queued-1', 'job', 'queued', '{"n": 1, "key": "queued"}', 22, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.445973+00', '2027-01-02 16:14:57.474935+00', NULL, 1, NULL),
	(23, 'queued-2', 'job', 'queued', '{"n": 2, "key": "queued"}', 22, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.447479+00', '2027-01-02 16:14:57.474935+00', NULL, 1, NULL),
	(24, 'retry-3', 'job', 'retry', '{"n": 3, "key": "retry"}', 21, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.450733+00', '2027-01-02 16:14:57.474935+00', NULL, 1, NULL),
	(25, 'parked-3', 'job', 'parked', '{"n": 3, "key": "parked"}', 22, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.453594+00', '2027-01-02 16:14:57.474935+00', NULL, 1, NULL),
	(26, 'fuse-3', 'job', 'fuse', '{"n": 3, "key": "fuse"}', 20, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.455386+00', '2027-01-02 16:14:57.474935+00', NULL, 1, NULL),
	(27, 'running-1', 'slow', 'running', '{"n": 1, "key": "running"}', 23, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.461306+00', '2027-01-02 16:14:57.474935+00', NULL, 1, NULL),
	(28, 'running-2', 'slow', 'running', '{"n": 2, "key": "running"}', 23, NULL, NULL, NULL, NULL, 'published', false, 1, NULL, NULL, '2027-01-02 16:14:57.462735+00', '2027-01-02 16:14:57.474935+00', NULL, 1, NULL),
	(29, 'queued-3', 'job', 'queued', '{"n": 3, "key": "queued"}', 22, NULL, NULL, NULL, NULL, 'pending', false, 0, NULL, NULL, '2027-01-02 16:14:57.497733+00', NULL, NULL, 1, NULL),
	(31, 'queued-5', 'job', 'queued', '{"n": 5, "key": "queued"}', 22, NULL, NULL, NULL, NULL, 'pending', false, 0, NULL, NULL, '2027-01-02 16:14:57.503637+00', NULL, NULL, 1, NULL),
	(30, 'queued-4', 'job', 'queued', '{"n": 4, "key": "queued"}', 22, NULL, NULL, NULL, NULL, 'discarded', false, 0, NULL, NULL, '2027-01-02 16:14:57.502177+00', NULL, NULL, 1, NULL);
INSERT INTO tandem.processes (id, role, source, host, pid, details, started_at, seen_at) VALUES
	('7ce8198b-00ab-49af-bbf1-200759688f99', 'worker', 'app', 'host', 13208, '{"knows": {"slow": {"slow": 1}}, "broker": false, "checkBacks": [], "subscriptions": ["slow"]}', '2027-01-02 16:14:56.947913+00', '2027-01-02 16:14:56.947913+00');
INSERT INTO tandem.relay (only_row, holder, lease_until, topology, queues, queues_seen_at, routes, claimed_source, expired_through) VALUES
	(true, NULL, NULL, '{"source": "app", "exchange": "tandem", "subscriptions": [{"name": "main", "types": ["job", "buggy", "risky", "novel", "pack", "ship"]}, {"name": "slow", "types": ["slow"]}, {"name": "flow", "types": ["began", "packed", "shipped"]}], "unsubscribedTypes": []}', '[{"depth": 0, "queue": "tandem.main", "consumers": 1, "subscription": "main"}, {"depth": 0, "queue": "tandem.slow", "consumers": 1, "subscription": "slow"}, {"depth": 0, "queue": "tandem.flow", "consumers": 1, "subscription": "flow"}]', '2027-01-02 16:14:57.394754+00', '[{"type": "job", "since": null, "source": "app", "subscription": "main"}, {"type": "buggy", "since": null, "source": "app", "subscription": "main"}, {"type": "risky", "since": null, "source": "app", "subscription": "main"}, {"type": "novel", "since": null, "source": "app", "subscription": "main"}, {"type": "pack", "since": null, "source": "app", "subscription": "main"}, {"type": "ship", "since": null, "source": "app", "subscription": "main"}, {"type": "slow", "since": null, "source": "app", "subscription": "slow"}, {"type": "began", "since": null, "source": "app", "subscription": "flow"}, {"type": "packed", "since": null, "source": "app", "subscription": "flow"}, {"type": "shipped", "since": null, "source": "app", "subscription": "flow"}]', 'app', '-infinity');
INSERT INTO tandem.sagas ("position", name, id, correlation_id, status, step, start, progress, stuck_at, stuck_reason, started_at, finished_at) OVERRIDING SYSTEM VALUE VALUES
	(1, 'flow', 'saga', 'saga-0', 'running', 'ship', '{"id": "saga-0", "data": {"n": 0, "key": "saga"}, "type": "began", "version": 1, "causationId": null}', '{"cause": null, "steps": ["pack", "ship"], "taken": ["pack", "ship"], "timer": {"id": "77a49a26-0e99-87e7-87b8-db4738981fb7", "ageMs": 3600000}, "awaited": {"ids": ["saga-0-b3129f9be80cb1983dc32c21"], "key": "saga", "done": "shipped", "step": "ship", "timeoutAgeMs": 3600105}, "replies": [["pack", {"id": "1a29e0b0-78a7-8b20-8ff7-c506dc56ba88", "data": {"n": 2, "key": "saga"}, "type": "packed", "version": 1, "causationId": "saga-0-7b515838591086bdb780efaf"}]]}', '2027-01-02 17:29:57.170768+00', 'step ship has had no reply', '2027-01-02 16:14:57.063188+00', NULL);
INSERT INTO tandem.saga_log (saga, "position", logged_at, kind, step, message_id, type, detail) OVERRIDING SYSTEM VALUE VALUES
	(1, 1, '2027-01-02 16:14:57.074917+00', 'started', NULL, 'saga-0', 'began', NULL),
	(1, 2, '2027-01-02 16:14:57.075079+00', 'sent', 'pack', 'saga-0-7b515838591086bdb780efaf', 'pack', NULL),
	(1, 3, '2027-01-02 16:14:57.171061+00', 'done', 'pack', '1a29e0b0-78a7-8b20-8ff7-c506dc56ba88', 'packed', NULL),
	(1, 4, '2027-01-02 16:14:57.171084+00', 'sent', 'ship', 'saga-0-b3129f9be80cb1983dc32c21', 'ship', NULL);
INSERT INTO tandem.stream (only_row, id, epoch, head, prelude, began_at, bad_receipts) VALUES
	(true, '78be02aa-0a7d-4887-a907-43659b9a9ac9', 1798906497013730, 41, 11, '2027-01-02 16:14:57.011551+00', 0);
INSERT INTO tandem.stream_epochs (epoch, last_n) VALUES
	(1798906497013730, NULL);
INSERT INTO tandem.stream_log (last_n, first_n, positions, logged_at) VALUES
	(28, 12, '{1,3,5,7,9,11,13,14,2,4,6,8,10,12,15,16,NULL}', '2027-01-02 16:14:57.059415+00'),
	(29, 29, '{19}', '2027-01-02 16:14:57.125909+00'),
	(31, 30, '{20,21}', '2027-01-02 16:14:57.1846+00'),
	(41, 32, '{NULL,22,23,24,25,26,1,13,27,28}', '2027-01-02 16:14:57.474935+00');
INSERT INTO tandem.subscribers (name, routes, in_topology, handled, handled_at, unbound, retired_at, untidy, last_epoch, last_n, begins, excused, acknowledged, heard_at, moved_at, gap_since, missing, gaps, resent) VALUES
	('flow', '[{"type": "began", "since": 11, "until": null}, {"type": "packed", "since": 11, "until": null}, {"type": "shipped", "since": 11, "until": null}]', true, '{}', NULL, '{}', NULL, false, 1798906497013730, 30, NULL, 11, NULL, NULL, NULL, NULL, NULL, 0, 0),
	('slow', '[{"type": "slow", "since": 11, "until": null}]', true, '{}', NULL, '{}', NULL, false, 1798906497013730, 41, NULL, 31, NULL, NULL, NULL, NULL, NULL, 0, 0),
	('main', '[{"type": "job", "since": 11, "until": null}, {"type": "buggy", "since": 11, "until": null}, {"type": "risky", "since": 11, "until": null}, {"type": "novel", "since": 11, "until": null}, {"type": "pack", "since": 11, "until": null}, {"type": "ship", "since": 11, "until": null}]', true, '{}', NULL, '{}', NULL, false, 1798906497013730, 39, NULL, 11, NULL, NULL, NULL, NULL, NULL, 0, 0);
INSERT INTO tandem.subscriptions (name, types, compensated_types, ordered, paused, upgraded, began_at, rate_limit) VALUES
	('main', '{job,buggy,risky,pack,ship}', '{risky}', true, false, false, '2027-01-02 16:14:56.851172+00', NULL),
	('flow', '{began,packed,shipped,tandem.saga.flow}', '{}', true, false, false, '2027-01-02 16:14:56.854099+00', NULL),
	('slow', '{slow}', '{}', true, false, false, '2027-01-02 16:14:56.899193+00', NULL);
SELECT pg_catalog.setval('tandem.actions_id_seq', 5, true);
SELECT pg_catalog.setval('tandem.fuses_id_seq', 1, true);
SELECT pg_catalog.setval('tandem.held_position_seq', 3, true);
SELECT pg_catalog.setval('tandem.inbox_failures_id_seq', 7, true);
SELECT pg_catalog.setval('tandem.inbox_position_seq', 22, true);
SELECT pg_catalog.setval('tandem.outbox_position_seq', 31, true);
SELECT pg_catalog.setval('tandem.saga_log_position_seq', 4, true);
SELECT pg_catalog.setval('tandem.sagas_position_seq', 1, true);
