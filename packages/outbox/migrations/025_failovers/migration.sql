-- An epoch ends with a restore or a failover, even one that takes no mark back.

alter table tandem.stream add column instance integer;
comment on column tandem.stream.instance is 'Stands for the running database in which the epoch began. It lasts in no other.';
