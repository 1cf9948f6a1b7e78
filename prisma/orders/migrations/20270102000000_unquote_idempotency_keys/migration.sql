-- "abc" and abc are one key, which is stored without its quotes. A retry of an earlier order must still find it.
-- Where both forms made an order, the one without quotes keeps the key.
UPDATE orders
SET idempotency_key = quoted.key
FROM (
  SELECT id, regexp_replace(substring(idempotency_key FROM '^"(.*)"$'), '\\(.)', '\1', 'g') AS key
  FROM orders
  WHERE idempotency_key ~ '^"([^"\\]|\\["\\])+"$'
) quoted
WHERE orders.id = quoted.id AND NOT EXISTS (SELECT FROM orders taken WHERE taken.idempotency_key = quoted.key);
