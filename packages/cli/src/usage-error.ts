/** The command line is wrong: exit status 2. Any other error is a failure: exit status 1. */
export class UsageError extends Error {}
