export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)
export const mean = (values: number[]) => sum(values) / values.length

/** Interpolates between the two nearest values. */
export function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b)
  const rank = (sorted.length - 1) * share
  const [below = Number.NaN, above = below] = sorted.slice(Math.floor(rank))
  return below + (above - below) * (rank % 1)
}

export const median = (values: number[]) => quantile(values, 0.5)
