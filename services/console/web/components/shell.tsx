import { focusManager } from '@tanstack/react-query'
import {
  Activity,
  CircleParking,
  ExternalLink,
  Hourglass,
  Inbox,
  LogOut,
  Moon,
  Pause,
  Play,
  ScrollText,
  Search,
  Send,
  Shapes,
  Sun,
  Waypoints,
} from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { Link, useLocation } from 'wouter'
import { useAccess } from '../access.ts'
import { forgetToken, readToken } from '../api.ts'
import { formatNumber, sum, unspelt, visible } from '../format.ts'
import { countParked, useOverviews } from '../overviews.ts'
import { tables, useSearchable, useSetup } from '../setup.ts'
import { handleShortcut } from '../shortcuts.ts'
import { toggleTheme, useTheme } from '../theme.ts'
import { BASE_PATH, COMMON_FILTERS, pick, traceUrl, useUrlQuery, withQuery } from '../urls.ts'
import { Badge } from './badge.tsx'

const sections = [
  { path: '/', label: 'Overview', icon: Activity },
  { path: '/parked', label: 'Parked', icon: CircleParking },
  { path: '/outbox', label: 'Outbox', icon: Send, perDatabase: true },
  { path: '/inbox', label: 'Inbox', icon: Inbox, perDatabase: true },
  { path: '/held', label: 'Held', icon: Hourglass, perDatabase: true },
  { path: '/sagas', label: 'Sagas', icon: Waypoints },
  { path: '/events', label: 'Events', icon: Shapes },
  { path: '/history', label: 'History', icon: ScrollText },
]

export function Shell({ children }: { children: ReactNode }) {
  const [path] = useLocation()
  const query = useUrlQuery()
  const { id } = query
  const { sites = [] } = useSetup()
  const kept = pick(
    query,
    tables.some((table) => path.startsWith(`/${table}`)) ? ['database', ...COMMON_FILTERS] : ['database'],
  )
  const { all, reachable } = useOverviews()
  const sagas = reachable.flatMap((overview) => overview.sagas)
  // A database that is out of reach may be the one that has them.
  const mayHaveSagas = sagas.length > 0 || all.some(({ answer }) => answer?.ok === false)
  const shown = sections.filter((section) => section.path !== '/sagas' || mayHaveSagas)
  const troubles: Record<string, number> = {
    '/parked': sum(reachable.map(countParked)),
    '/sagas': sum(sagas.map(({ stuck }) => stuck)),
  }
  const main = useRef<HTMLElement>(null)
  const page = `${path} ${id}`
  const previousPage = useRef(page)

  useEffect(() => {
    addEventListener('keydown', handleShortcut)
    return () => removeEventListener('keydown', handleShortcut)
  }, [])

  // As after a page load, the keyboard and the eye start from the top of a new page.
  useEffect(() => {
    if (previousPage.current === page) return
    previousPage.current = page
    main.current?.focus({ preventScroll: true })
    scrollTo(0, 0)
  }, [page])

  return (
    <div className="shell">
      <a className="button skip-link" href="#content">
        Skip to content
      </a>
      <div className="sidebar">
        <nav aria-label="Sections">
          <div className="brand">
            <img src={`${BASE_PATH}/icon.svg`} alt="" width={26} height={26} />
            Tandem
          </div>
          {shown.map((section) => (
            <Link
              key={section.path}
              className="nav-link"
              href={withQuery(section.path, section.perDatabase ? kept : {})}
              aria-current={`/${path.split('/')[1]}` === section.path ? 'page' : undefined}
            >
              <section.icon size={16} />
              {section.label}
              {Boolean(troubles[section.path]) && (
                <Badge tone="bad">{formatNumber(troubles[section.path] ?? 0)}</Badge>
              )}
            </Link>
          ))}
          {sites.map(({ label, url }) => (
            <a key={label} className="nav-link" href={url} target="_blank" rel="noreferrer">
              <ExternalLink size={16} />
              {label}
            </a>
          ))}
        </nav>
      </div>
      <div>
        <header className="topbar">
          <SearchField />
          <Standing />
          <LiveButton />
          <ThemeButton />
          {readToken() !== null && <SignOutButton />}
        </header>
        <main id="content" ref={main} tabIndex={-1}>
          {children}
        </main>
      </div>
    </div>
  )
}

/** Who the operator is, and why a page has no buttons. */
function Standing() {
  const { user } = useSetup()
  const access = useAccess()
  const readOnly = [...access].flatMap(([database, mayAct]) => (mayAct === false ? database : []))
  return (
    <>
      {user !== null && <span className="muted">{visible(user)}</span>}
      {readOnly.length > 0 && (
        <Badge>Read-only{readOnly.length < access.size && ` in ${readOnly.join(', ')}`}</Badge>
      )}
    </>
  )
}

function SearchField() {
  const [, navigate] = useLocation()
  const label = `Find ${useSearchable().withArticle}`
  return (
    <search className="search">
      <form action={(form) => navigate(traceUrl(unspelt(String(form.get('id')))))}>
        <Search size={15} />
        <input
          name="id"
          required
          autoComplete="off"
          spellCheck={false}
          aria-label={label}
          placeholder={label}
        />
        <kbd>/</kbd>
      </form>
    </search>
  )
}

function LiveButton() {
  const [live, setLive] = useState(true)
  // Queries refresh only while the window counts as focused.
  useEffect(() => focusManager.setFocused(live ? undefined : false), [live])
  return (
    <button type="button" className="button quiet" onClick={() => setLive(!live)}>
      {live ? <Pause size={15} /> : <Play size={15} />}
      {live ? 'Freeze view' : 'Frozen: go live'}
    </button>
  )
}

/** Loading the page anew drops all that it has read. */
function SignOutButton() {
  function signOut() {
    forgetToken()
    location.reload()
  }
  return (
    <button type="button" className="button quiet" onClick={signOut}>
      <LogOut size={15} /> Sign out
    </button>
  )
}

function ThemeButton() {
  const dark = useTheme() === 'dark'
  const label = dark ? 'Use the light theme' : 'Use the dark theme'
  return (
    <button type="button" className="button quiet" onClick={toggleTheme} aria-label={label} title={label}>
      {dark ? <Sun size={16} /> : <Moon size={16} />}
    </button>
  )
}
