#!/bin/sh
# Writes docker/.env, with new secrets for compose.yaml. It never replaces one: the volumes hold its passwords.
set -euC
umask 077
for name in POSTGRES_PASSWORD ORDERS_DATABASE_PASSWORD POINTS_DATABASE_PASSWORD RABBITMQ_PASSWORD API_TOKEN ADMIN_TOKEN; do
  echo "$name=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')"
done >"$(dirname "$0")/.env"
