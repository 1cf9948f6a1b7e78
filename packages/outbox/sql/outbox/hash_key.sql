-- What outbox_ids keeps of a key, which may be personal data.
create or replace function tandem.hash_key(key text) returns bytea language sql stable as $$
  select sha256(convert_to(key, 'UTF8'))
$$;
