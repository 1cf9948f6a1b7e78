/** The promise's value, or the fallback if it fails or is late. The work itself is not cancelled. */
export function orElse<Value>(promise: Promise<Value>, fallback: Value, timeoutMs = 2000): Promise<Value> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, timeoutMs, fallback)
    promise.then(resolve, () => resolve(fallback)).finally(() => clearTimeout(timer))
  })
}
