/** Aborts on the first signal that asks this process to stop, with that signal's name as its reason. */
export function listenForStop(): AbortSignal {
  const stopping = new AbortController()
  // `on`, not `once`: a terminal and a package manager may each deliver the same Ctrl-C.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stopping.abort(name))
  return stopping.signal
}
