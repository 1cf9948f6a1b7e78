import { readFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import fastifyStatic from '@fastify/static'
import type { App } from '@tandem/service'

const root = fileURLToPath(new URL('../dist/web', import.meta.url))

const sections = [
  '/parked',
  '/trace',
  '/sagas',
  '/sagas/saga',
  '/events',
  '/history',
  '/history/action',
].concat(['outbox', 'inbox', 'held'].flatMap((table) => [`/${table}`, `/${table}/message`]))
export const pages = ['/', ...sections.flatMap((path) => [path, `${path}/`])]

/** The page's files hold no data, so they need no token: it is the page that asks for one. */
export async function servePage(app: App, basePath: string): Promise<void> {
  // The build's addresses are relative to the console's root, which a page in a folder is not at.
  const html = (await readFile(`${root}/index.html`, 'utf8')).replaceAll('="./', `="${basePath}/`)
  await app.register(async (files) => {
    files.addHook('onRoute', (route) => {
      route.config = { ...route.config, access: 'public' }
    })
    await files.register(fastifyStatic, { root, wildcard: false, index: false, globIgnore: ['index.html'] })
    for (const page of pages)
      files.get(page, (_request, reply) => reply.type('text/html; charset=utf-8').send(html))
  })
}
