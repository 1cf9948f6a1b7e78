import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

const find = (name: string) =>
  [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
    .map((folder) => join(folder, name))
    .find(existsSync)

// What some slow tests need beyond the two servers. `path` is undefined when it is not there.

export const PGBOUNCER = {
  path: find('pgbouncer'),
  howToGet: 'It needs pgbouncer on PATH: apt-get install pgbouncer, or brew install pgbouncer.',
}

export const MOUNT = {
  path: process.platform === 'linux' && process.getuid?.() === 0 ? find('mount') : undefined,
  howToGet: 'It needs root on Linux, with the right to mount a small tmpfs.',
}

export const OLD_RABBITMQ = {
  path: process.env.TANDEM_OLD_RABBITMQ_BIN,
  howToGet:
    'It needs TANDEM_OLD_RABBITMQ_BIN to name the programs of RabbitMQ 3, with its Erlang on PATH: ' +
    "/usr/lib/rabbitmq/bin after Debian 12's apt-get install rabbitmq-server.",
}
