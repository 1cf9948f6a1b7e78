// Private PostgreSQL and RabbitMQ servers, for `tandem dev`, `tandem up` and the tests. Each keeps its data in one
// folder, and listens on loopback with a generated password. None outlives the process that started it (watchdog.ts).

export { cacheFolder } from './cache-folder.ts'
export { type Child, startChild } from './child.ts'
export { assertPortFree, findFreePorts, isPortFree } from './ports.ts'
export { type Postgres, startPostgres } from './postgres.ts'
export { RABBITMQ_PORTS, type Rabbitmq, startRabbitmq, startRabbitmqCluster } from './rabbitmq.ts'
export { runCommand } from './run-command.ts'
export type { Server, ServerOptions } from './server.ts'
export { ensureDatabase } from './service-database.ts'
