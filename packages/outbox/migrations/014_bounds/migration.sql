-- Packs the inbox's pages, where half of each was kept free for as long as its rows were remembered.

alter table tandem.inbox reset (fillfactor);
