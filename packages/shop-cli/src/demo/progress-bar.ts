const WIDTH = 30

/** Draws on stderr: in place on a terminal, and elsewhere only the finished bar. */
export function progressBar(label: string, total: number): () => void {
  const { stderr } = process
  let done = 0
  let drawnAt = 0
  return () => {
    done++
    if (done < total && (!stderr.isTTY || performance.now() - drawnAt < 100)) return
    drawnAt = performance.now()
    const bar = '█'.repeat(Math.floor((WIDTH * done) / total)).padEnd(WIDTH, '░')
    stderr.write(
      `${stderr.isTTY ? '\r' : ''}${label.padEnd(9)}${bar} ${done}/${total}${done < total ? '' : '\n'}`,
    )
  }
}
