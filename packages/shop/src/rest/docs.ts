import type { App } from '@tandem/service'
import type { Addresses } from './addresses.ts'
import { ProblemSchema } from './problems.ts'
import { describeTour } from './tour.ts'

/** The plugin's page has no viewport, so a phone would draw it at a desktop's width. */
const PHONE_VIEWPORT = `document.head.append(Object.assign(document.createElement('meta'), {
  name: 'viewport', content: 'width=device-width, initial-scale=1' }))`

/** Wide tables scroll by themselves, code covers no line beside its own, and the labels that either theme leaves faint get a colour that can be read. */
const READABLE = `
.swagger-ui .table-container, .swagger-ui .responses-inner { overflow-x: auto }
.swagger-ui :is(.markdown, .renderedMarkdown) code { padding: 0 4px }
.swagger-ui table.headers :is(th, td) { padding-right: 8px }
html:not(.dark-mode) .swagger-ui .info .title small.version-stamp { background: #4a7a00 }
html:not(.dark-mode) .swagger-ui .btn.cancel { color: #c62828 }
html.dark-mode .swagger-ui :is(.examples-select__section-label, table.headers td) { color: #e4e6e6 }
`

/** Serves /openapi.json and Swagger UI at /docs, for the routes added after this. Neither needs the token. */
export async function serveDocs(
  app: App,
  about: { name: 'orders' | 'points'; description: string },
  addresses: Addresses,
): Promise<void> {
  const info = {
    title: `Tandem ${about.name}`,
    description: `${about.description}\n\n${describeTour(addresses)}`,
  }
  app.addSchema(ProblemSchema)
  await app.register(import('@fastify/swagger'), {
    openapi: {
      openapi: '3.1.0',
      info: { ...info, version: '1.0.0' },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }, {}],
    },
    // Probes are for the platform, not for the API's clients.
    transform: ({ schema, url, route }) => ({
      url,
      schema: route.config?.access ? { hide: true } : { ...schema, tags: [about.name] },
    }),
    refResolver: { buildLocalReference: (schema) => String(schema.$id) },
    // The generator marks a parameter as required even when it has a default, and so does TypeBox with a field.
    transformObject: (document) =>
      JSON.parse(JSON.stringify('openapiObject' in document && document.openapiObject, defaultsAreOptional)),
  })
  await app.register(async (docs) => {
    docs.addHook('onRoute', (route) => {
      route.config = { ...route.config, access: 'public' }
    })
    docs.get('/openapi.json', { schema: { hide: true } }, () => app.swagger())
    await docs.register(import('@fastify/swagger-ui'), {
      routePrefix: '/docs',
      theme: {
        title: info.title,
        js: [{ filename: 'phone.js', content: PHONE_VIEWPORT }],
        css: [{ filename: 'readable.css', content: READABLE }],
      },
      // Each step of the tour opens a new tab, which would ask for the token again.
      uiConfig: { deepLinking: true, tryItOutEnabled: true, persistAuthorization: true },
    })
  })
}

interface Described {
  in?: string
  schema?: { default?: unknown }
  required?: boolean | string[]
  properties?: Record<string, { default?: unknown }>
}

function defaultsAreOptional(_key: string, value: Described | null): unknown {
  if (value?.in && value.schema?.default !== undefined) return { ...value, required: false }
  if (!Array.isArray(value?.required)) return value
  return {
    ...value,
    required: value.required.filter((name) => value.properties?.[name]?.default === undefined),
  }
}
