-- Lets a fresh key pass a backlog in the relay, and a rare type pass a flood in the inbox.

create index outbox_pending on tandem.outbox (key, (position + 0)) where published_at is null and status <> 'discarded';

drop index tandem.inbox_due;
create index inbox_due on tandem.inbox (subscription, type collate "C", next_attempt_at) where next_attempt_at is not null;
