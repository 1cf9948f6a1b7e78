import { useSyncExternalStore } from 'react'

type Theme = 'light' | 'dark'

const prefersDark = matchMedia('(prefers-color-scheme: dark)')
const changes = new EventTarget()

/** The operator's choice, or else the system's. */
function currentTheme(): Theme {
  const chosen = localStorage.getItem('tandem.theme')
  return (chosen ? chosen === 'dark' : prefersDark.matches) ? 'dark' : 'light'
}

function applyTheme() {
  document.documentElement.dataset.theme = currentTheme()
  changes.dispatchEvent(new Event('change'))
}

export function startTheme() {
  applyTheme()
  prefersDark.addEventListener('change', applyTheme)
}

export function toggleTheme() {
  localStorage.setItem('tandem.theme', currentTheme() === 'dark' ? 'light' : 'dark')
  applyTheme()
}

function subscribe(listener: () => void) {
  changes.addEventListener('change', listener)
  return () => changes.removeEventListener('change', listener)
}

export const useTheme = () => useSyncExternalStore(subscribe, currentTheme)
