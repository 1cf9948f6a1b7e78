import 'uplot/dist/uPlot.min.css'
import './styles/theme.css'
import './styles/layout.css'
import './styles/components.css'
import './styles/pages.css'
import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { Router } from 'wouter'
import { queries } from './api.ts'
import { App } from './app.tsx'
import { startTheme } from './theme.ts'
import { BASE_PATH } from './urls.ts'

// Past the proxy, the server answers without the base path too.
if (!`${location.pathname}/`.startsWith(`${BASE_PATH}/`))
  history.replaceState(null, '', BASE_PATH + location.pathname + location.search)

startTheme()
createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <Router base={BASE_PATH}>
        <App />
      </Router>
    </QueryClientProvider>
  </StrictMode>,
)
