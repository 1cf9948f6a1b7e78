/** `/` goes to the search field; `j` and `k` step through the links marked `data-row`. */
export function handleShortcut(event: KeyboardEvent) {
  const typing = document.activeElement?.matches('input:not([type=checkbox]), select, textarea')
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return

  if (event.key === '/') {
    event.preventDefault()
    document.querySelector<HTMLInputElement>('.search input')?.select()
  } else if (event.key === 'j' || event.key === 'k') {
    const rows = [...document.querySelectorAll<HTMLElement>('[data-row]')]
    const current = rows.findIndex((row) => row.closest('tr, li')?.contains(document.activeElement))
    rows[Math.max(0, current + (event.key === 'j' ? 1 : -1))]?.focus()
  }
}
