-- What the cursor selects that guards each transaction of Tandem's. PostgreSQL reads a held cursor at COMMIT, so until
-- Tandem has closed it, any COMMIT fails and rolls back.
create or replace function tandem.refuse_commit() returns boolean language plpgsql as $$
begin
  raise invalid_transaction_termination using
    message = 'Tandem begins and ends this transaction', hint = 'To nest, use a savepoint.';
end $$;
