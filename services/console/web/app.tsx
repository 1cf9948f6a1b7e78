import { useState } from 'react'
import { Redirect, Route, Switch } from 'wouter'
import type { Setup } from '../src/setup.ts'
import { ActionProvider } from './actions/action-provider.tsx'
import { useApi } from './api.ts'
import { Shell } from './components/shell.tsx'
import { Loaded } from './components/states.tsx'
import { ActionPage } from './pages/action.tsx'
import { EventsPage } from './pages/events.tsx'
import { HistoryPage } from './pages/history.tsx'
import { MessagePage } from './pages/message.tsx'
import { OverviewPage } from './pages/overview.tsx'
import { ParkedPage } from './pages/parked.tsx'
import { SagaPage } from './pages/saga.tsx'
import { SagasPage } from './pages/sagas.tsx'
import { SignInPage } from './pages/sign-in.tsx'
import { TablePage } from './pages/table.tsx'
import { TracePage } from './pages/trace.tsx'
import { UnknownDatabase } from './pages/unknown-database.tsx'
import { SetupContext, tables } from './setup.ts'
import { useUrlQuery } from './urls.ts'

export function App() {
  const answer = useApi<Setup>('/setup')
  const { database } = useUrlQuery()
  // The last setup outlives a restart of the server, and so does a half-written note.
  const [setup, setSetup] = useState<Setup>()
  if (answer?.ok && answer.data !== setup) setSetup(answer.data)

  if (answer?.ok === false && answer.status === 401) return <SignInPage />
  if (!setup) {
    return (
      <main>
        <Loaded answer={answer} what="the console">
          {() => null}
        </Loaded>
      </main>
    )
  }
  return (
    <SetupContext value={setup}>
      <ActionProvider>
        <Shell>
          <Switch>
            {database && !setup.databases.includes(database) && (
              <Route>
                <UnknownDatabase name={database} />
              </Route>
            )}
            <Route path="/" component={OverviewPage} />
            <Route path="/parked" component={ParkedPage} />
            <Route path="/trace" component={TracePage} />
            <Route path="/sagas" component={SagasPage} />
            <Route path="/sagas/saga" component={SagaPage} />
            <Route path="/events" component={EventsPage} />
            <Route path="/history" component={HistoryPage} />
            <Route path="/history/action" component={ActionPage} />
            {tables.map((table) => (
              <Route key={table} path={`/${table}`}>
                <TablePage table={table} />
              </Route>
            ))}
            {tables.map((table) => (
              <Route key={table} path={`/${table}/message`}>
                <MessagePage table={table} />
              </Route>
            ))}
            <Redirect to="/" replace />
          </Switch>
        </Shell>
      </ActionProvider>
    </SetupContext>
  )
}
