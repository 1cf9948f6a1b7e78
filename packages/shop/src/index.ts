// What the shop's two services share, since neither may import the other: REST conventions here, and events in events/.

export { serveDocs } from './rest/docs.ts'
export { PageOf, type PageRequest, readCursor, toPage } from './rest/paging.ts'
export { problems } from './rest/problems.ts'
export { takeTurns } from './rest/take-turns.ts'
export { UserId } from './rest/user-id.ts'
export { subscriberSettings } from './settings.ts'
