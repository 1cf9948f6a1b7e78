/** Freezes a process, as a long garbage collection or a paused machine would, while `meanwhile` runs. */
export async function whileSuspended<T>({ pid }: { pid: number }, meanwhile: () => Promise<T>): Promise<T> {
  process.kill(pid, 'SIGSTOP')
  try {
    return await meanwhile()
  } finally {
    process.kill(pid, 'SIGCONT')
  }
}

/** Sends SIGTERM, and tells how the process ended and how long that took. */
export async function terminate({ pid, exited }: { pid: number; exited: Promise<string> }) {
  const sentAt = performance.now()
  process.kill(pid, 'SIGTERM')
  return { ended: await exited, tookMs: performance.now() - sentAt }
}
