-- An outbox goes out under one source. Where relays have run already, it is that of the last active one.

alter table tandem.relay add column claimed_source text;
update tandem.relay set claimed_source = topology ->> 'source';
comment on column tandem.relay.claimed_source is 'The source of this outbox, claimed by its first relay. A relay of another is refused.';
