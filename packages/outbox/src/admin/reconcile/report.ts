export interface Finding {
  kind: string
  /** The ids concerned. */
  messageId?: string
  [id: string]: unknown
  database: string
  detail: string
  cure: string
}

const MAX_FINDINGS = 10_000

/** What reconciliation found. It keeps the first 10,000 findings and counts the rest. */
export class Report {
  readonly findings: Finding[] = []
  omitted = 0
  /** Rows examined, by what they are. */
  readonly checked: Record<string, number> = {}
  readonly notChecked: string[] = []
  #inconclusive = false

  /** Null when nothing was found, but a check could not finish. */
  get consistent(): boolean | null {
    if (this.findings.length > 0) return false
    return this.#inconclusive ? null : true
  }

  /** Returns whether the finding was kept. */
  add(finding: Finding): boolean {
    const fits = this.findings.length < MAX_FINDINGS
    if (fits) this.findings.push(finding)
    else this.omitted++
    return fits
  }

  count(what: string, rows: number): void {
    this.checked[what] = (this.checked[what] ?? 0) + rows
  }

  /** A check outside what was asked for. */
  skip(why: string): void {
    this.notChecked.push(why)
  }

  /** A check that began and could not reach a verdict. */
  giveUp(why: string): void {
    this.skip(why)
    this.#inconclusive = true
  }
}
