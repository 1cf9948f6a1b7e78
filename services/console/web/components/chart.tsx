import { useEffect, useEffectEvent, useRef } from 'react'
import UPlot from 'uplot'
import { formatNumber } from '../format.ts'
import { useTheme } from '../theme.ts'

const HEIGHT = 130

export interface Line<Point> {
  label: string
  color: '--accent' | '--good' | '--warn' | '--bad'
  /** For a line that would otherwise hide an equal one. */
  dashed?: boolean
  value: (point: Point) => number
}

const clock = (seconds: number) =>
  new Date(seconds * 1000).toLocaleTimeString('en-GB', { timeStyle: 'short' })

function plotOptions<Point>(lines: Line<Point>[], width: number): UPlot.Options {
  const color = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name)
  const axis = { stroke: () => color('--muted'), font: '11px Inter, sans-serif', ticks: { show: false } }
  const compact = new Intl.NumberFormat('en', { notation: 'compact' })
  return {
    width,
    height: HEIGHT,
    padding: [8, 14, 0, 0],
    cursor: { y: false, drag: { x: false }, sync: { key: 'charts' } },
    scales: {
      x: { range: (_, first, last) => [Math.min(first, last - 180), last] },
      y: { range: (_, __, highest) => [0, Math.max(highest * 1.1, 4)] },
    },
    axes: [
      {
        ...axis,
        size: 24,
        incrs: [60, 120, 300, 600],
        grid: { show: false },
        values: (_, ticks) => ticks.map(clock),
      },
      {
        ...axis,
        size: 34,
        space: 20,
        grid: { stroke: () => color('--border'), width: 1 },
        values: (_, ticks) => ticks.map(compact.format),
      },
    ],
    series: [
      {},
      ...lines.map(
        (line): UPlot.Series => ({
          label: line.label,
          stroke: () => color(line.color),
          fill: () => `color-mix(in srgb, ${color(line.color)} 8%, transparent)`,
          width: 1.5,
          dash: line.dashed ? [4, 4] : [],
          points: { show: false },
          // Away from the pointer, the legend gives the latest value.
          value: (plot, value, series) => formatNumber(value ?? plot.data[series]?.at(-1) ?? 0),
        }),
      ),
    ],
  }
}

/** `lines` must keep its identity between renders. */
export function Chart<Point extends { at: string }>(props: {
  title: string
  unit: string
  points: Point[]
  lines: Line<Point>[]
}) {
  const { lines, points } = props
  const theme = useTheme()
  const frame = useRef<HTMLDivElement>(null)
  const plot = useRef<UPlot>(null)
  const data: UPlot.AlignedData = [
    points.map(({ at }) => Date.parse(at) / 1000),
    ...lines.map((line) => points.map(line.value)),
  ]
  const latestData = useEffectEvent(() => data)

  // biome-ignore lint/correctness/useExhaustiveDependencies: the canvas takes its colours from the theme
  useEffect(() => {
    const element = frame.current
    if (!element) return
    const created = new UPlot(plotOptions(lines, element.clientWidth), latestData(), element)
    const resizes = new ResizeObserver(() => created.setSize({ width: element.clientWidth, height: HEIGHT }))
    resizes.observe(element)
    plot.current = created
    return () => {
      resizes.disconnect()
      created.destroy()
    }
  }, [lines, theme])

  useEffect(() => {
    plot.current?.setData(data)
    plot.current?.setLegend({})
  })

  return (
    <figure className="chart">
      <figcaption>
        <strong>{props.title}</strong> <span className="muted">{props.unit}</span>
      </figcaption>
      <div ref={frame} />
    </figure>
  )
}
