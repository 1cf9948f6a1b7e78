import { hidePasswords } from '@tandem/outbox'
import {
  type ActionOf,
  actions,
  type EraseTarget,
  erase,
  findProblems,
  followSaga,
  history,
  listEvents,
  steerSaga,
  type Table,
  type Trace,
  trace,
} from '@tandem/outbox/admin'
import { type App, notFound, type Problem, pageParameters } from '@tandem/service'
import { type TProperties, Type } from 'typebox'
import { advise } from './advice.ts'
import { type ConsoleDatabase, toProblem } from './databases.ts'
import type { PageOptions } from './setup.ts'

// The schemas give the shapes. The library judges the values, as it does for the command line.
const fields = <Properties extends TProperties>(properties: Properties) =>
  Type.Object(properties, { additionalProperties: false })
const text = Type.String()
const optionalText = Type.Optional(text)
const optionalList = Type.Optional(Type.Array(text))

const conditions = {
  search: optionalText,
  status: optionalText,
  type: optionalText,
  key: optionalText,
  since: optionalText,
  until: optionalText,
  error: optionalText,
  subscription: optionalText,
  reason: optionalText,
  cause: optionalText,
  fuse: optionalText,
  stuck: Type.Optional(Type.Literal(true)),
}
const filter = fields({
  ...conditions,
  ids: optionalList,
  positions: optionalList,
  except: optionalList,
})
const by = { actor: text, note: optionalText, actionId: optionalText }
const byId = fields({ id: text })
const dryRun = Type.Optional(Type.Boolean())
const dropMessages = Type.Optional(Type.Boolean())
const confirming = { dryRun, preview: optionalText }
const params = fields({ database: text })

/** Longer than the pool's own limits, so that the operator hears the database's reason. */
const reading = { timeoutMs: 15_000 }
const acting = { timeoutMs: 600_000 }
/** For a preview of millions of rows, or an indented payload. */
const bodyLimit = 16 * 2 ** 20

const counting = { params, querystring: fields({ wait: Type.Optional(Type.Boolean()) }) }
const COUNT_MAX_AGE_MS = 60_000

const hidingPasswords = <Found extends { unreachable: { database: string; error: string }[] }>(
  found: Found,
) => ({
  ...found,
  unreachable: found.unreachable.map((one) => ({ ...one, error: hidePasswords(one.error) })),
})
const asProblem = (error: Error) => Promise.reject(toProblem(error))

export function addApiRoutes(app: App, databases: ConsoleDatabase[], page: PageOptions): void {
  const base = '/api/databases/:database'
  function database({ database: name }: { database: string }): ConsoleDatabase {
    const found = databases.find((one) => one.name === name)
    if (!found) throw notFound('database')
    return found
  }

  const forThePage = async <Found extends Pick<Trace, 'endings' | 'unreachable'>>(found: Found) => ({
    ...hidingPasswords(found),
    endings: await Promise.all(found.endings.map((ending) => advise(ending, page, databases))),
  })

  app.get('/api/trace', { config: reading, schema: { querystring: byId } }, ({ query }) =>
    trace(databases, query.id).then(forThePage, asProblem),
  )

  app.get('/api/events', { config: reading }, () => listEvents(databases).then(hidingPasswords))

  const { search, since, until } = conditions
  app.get(
    '/api/history',
    {
      config: reading,
      schema: {
        querystring: fields({
          database: optionalText,
          actionId: optionalText,
          search,
          since,
          until,
          ...pageParameters,
        }),
      },
    },
    ({ query: { database: name, ...query } }) =>
      history(name ? [database({ database: name })] : databases, query).then(hidingPasswords, asProblem),
  )

  app.get(`${base}/access`, { config: reading, schema: { params } }, async ({ params }) => ({
    mayAct: await database(params).ask((admin) => admin.mayAct()),
  }))

  app.get(`${base}/status`, { config: reading, schema: { params } }, ({ params }) =>
    database(params).ask((admin) => admin.status()),
  )

  app.get(`${base}/parked`, { config: reading, schema: counting }, ({ params, query }) =>
    database(params).ask((admin) => admin.parked({ ...query, maxAgeMs: COUNT_MAX_AGE_MS })),
  )

  app.get(`${base}/overview`, { config: reading, schema: counting }, async ({ params, query }) => {
    const overview = await database(params).ask((admin) =>
      admin.overview({ ...query, maxAgeMs: COUNT_MAX_AGE_MS }),
    )
    return { ...overview, problems: findProblems(overview) }
  })

  app.get(
    `${base}/history`,
    {
      config: reading,
      schema: { params, querystring: fields({ actionId: optionalText, ...pageParameters }) },
    },
    ({ params, query }) => database(params).ask((admin) => admin.history(query)),
  )

  for (const verb of ['pause', 'resume'] as const) {
    app.post(
      `${base}/${verb}`,
      { config: acting, schema: { params, body: fields({ subscription: text, ...by }) } },
      ({ params, body: { subscription, ...by } }) =>
        database(params).change((admin) => admin[verb](subscription, by)),
    )
  }

  const action = <Properties extends TProperties>(properties: Properties) => ({
    config: acting,
    bodyLimit,
    schema: { params, body: fields({ ...properties, ...by }) },
  })
  app.post(
    '/api/erase',
    {
      config: acting,
      schema: { body: fields({ key: optionalText, correlationId: optionalText, dryRun, ...by }) },
    },
    async ({ body: { key, correlationId, ...options } }) => {
      // One that is down is named in the answer. One that may only be read would be taken for that, after the others were erased.
      const refusals = await Promise.all(
        databases.map((one) => one.change(async () => {}).catch((problem: Problem) => problem)),
      )
      const refusal = refusals.find((problem) => problem?.status === 403)
      if (refusal) throw refusal
      return erase(databases, { key, correlationId } as EraseTarget, options).then(hidingPasswords, asProblem)
    },
  )
  app.post(
    `${base}/rebuild`,
    action({ subscription: text, dryRun }),
    ({ params, body: { subscription, ...by } }) =>
      database(params).change((admin) => admin.rebuild(subscription, by)),
  )
  app.post(
    `${base}/stream/accept-loss`,
    action({ subscription: optionalText, ...confirming }),
    ({ params, body: { subscription, ...by } }) =>
      database(params).change((admin) => admin.acceptLoss(subscription ?? null, by)),
  )
  app.post(
    `${base}/stream/retire`,
    action({ subscription: text, ...confirming, dropMessages }),
    ({ params, body: { subscription, ...by } }) =>
      database(params).change((admin) => admin.retire(subscription, by)),
  )
  app.post(
    `${base}/stream/unbind`,
    action({ subscription: text, type: text, ...confirming, dropMessages }),
    ({ params, body: { subscription, type, ...by } }) =>
      database(params).change((admin) => admin.unbind(subscription, type, by)),
  )
  app.post(
    `${base}/stream/take-over`,
    action({ subscription: text }),
    ({ params, body: { subscription, ...by } }) =>
      database(params).change((admin) => admin.takeOver(subscription, by)),
  )
  app.post(`${base}/stream/renew-id`, action({}), ({ params, body }) =>
    database(params).change((admin) => admin.renewStreamId(body)),
  )

  app.post(`${base}/fuse/reset`, action({ id: text }), ({ params, body: { id, ...by } }) =>
    database(params).change((admin) => admin.resetFuse(id, by)),
  )
  app.post(
    `${base}/fuse/give-up`,
    action({ id: text, ...confirming }),
    ({ params, body: { id, ...options } }) =>
      database(params).change((admin) => admin.giveUpFuse(id, options)),
  )

  app.get(
    `${base}/sagas`,
    {
      config: reading,
      schema: {
        params,
        querystring: fields({
          name: optionalText,
          id: optionalText,
          status: optionalText,
          ...pageParameters,
        }),
      },
    },
    ({ params, query }) => database(params).ask((admin) => admin.sagas(query)),
  )
  const saga = { name: text, id: text }
  app.get(
    `${base}/saga`,
    { config: reading, schema: { params, querystring: fields(saga) } },
    ({ params, query }) =>
      database(params)
        .ask(() => followSaga(databases, { ...query, ...params }))
        .then(forThePage),
  )
  const seen = Type.Optional(fields({ status: text, step: text }))
  for (const verb of ['retry', 'undo'] as const) {
    app.post(
      `${base}/saga/${verb}`,
      action({ ...saga, seen }),
      ({ params, body: { actor, note, actionId, ...target } }) =>
        database(params).change(() =>
          steerSaga(databases, { ...target, ...params }, verb, { actor, note, actionId }),
        ),
    )
  }

  // The payload is JSON text in a string, so that nothing on the way parses it.
  const target = {
    messageId: text,
    subscription: optionalText,
    source: optionalText,
    revision: Type.Optional(Type.Integer()),
  }
  app.post(
    `${base}/inbox/edit`,
    action({ ...target, payload: text, dryRun }),
    ({ params, body: { payload, actor, note, actionId, dryRun, ...target } }) =>
      database(params).change((admin) => admin.edit(target, payload, { actor, note, actionId, dryRun })),
  )

  for (const [table, verbs] of Object.entries(actions) as [Table, readonly ActionOf<Table>[]][]) {
    app.get(
      `${base}/${table}`,
      { config: reading, schema: { params, querystring: fields({ ...conditions, ...pageParameters }) } },
      ({ params, query }) => database(params).ask((admin) => admin.list(table, query)),
    )

    app.get(
      `${base}/${table}/count`,
      { config: reading, schema: { params, querystring: fields(conditions) } },
      ({ params, query }) => database(params).ask((admin) => admin.count(table, query)),
    )

    // An id is any text, `..` too, so it cannot be a segment of the path.
    app.get(
      `${base}/${table}/message`,
      { config: reading, schema: { params, querystring: byId } },
      async ({ params, query }) => {
        const rows = await database(params).ask((admin) => admin.show(table, query.id))
        if (rows.length === 0) throw notFound('message')
        return rows
      },
    )

    app.post(`${base}/${table}/reveal`, action({ id: text }), ({ params, body: { id, ...by } }) =>
      database(params).change((admin) => admin.reveal(table, id, by)),
    )

    for (const verb of verbs) {
      app.post(
        `${base}/${table}/${verb}`,
        action({ filter, ...confirming }),
        ({ params, body: { filter, ...options } }) =>
          database(params).change((admin) => admin.act(table, verb, filter, options)),
      )
    }
  }
}
