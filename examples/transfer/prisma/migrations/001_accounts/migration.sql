create table accounts (
  id text primary key,
  cents integer not null check (cents >= 0)
);

create table transfers (
  id text primary key,
  from_account text not null references accounts on update cascade on delete restrict,
  to_account text not null,
  cents integer not null,
  refunded boolean not null default false
);
