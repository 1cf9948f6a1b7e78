// The test kit drives a Tandem that has not been started, one pass at a time, on a real database and with no broker.

export { createTestKit } from './kit.ts'
export type { Delivered, TestKit } from './types.ts'
