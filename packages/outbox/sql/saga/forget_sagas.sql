-- Deletes sagas with their logs. Their ids are remembered, so that a start which is repeated begins no second one.
create or replace function tandem.forget_sagas(positions bigint[]) returns integer language sql
set enable_seqscan = off set jit = off as $$
  with deleted as (
    delete from tandem.sagas where position = any (positions) returning name, id
  ), remembered as (
    insert into tandem.saga_ids (id_hash, name) select tandem.hash_key(id), name from deleted on conflict do nothing
  )
  select count(*)::integer from deleted
$$;
