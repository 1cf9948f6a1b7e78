# One image for every part of Tandem; the command chooses which. From the repository's root:
#   docker build -f docker/Dockerfile -t tandem:0.3.0 .

ARG BASE=node:24-slim

FROM ${BASE} AS pnpm
RUN npm install --global pnpm@12
WORKDIR /source

FROM pnpm AS build
COPY . .
RUN pnpm install --frozen-lockfile && pnpm run assemble

# Only what the root package needs at run time, at the lockfile's versions.
# --no-optional leaves out Prisma's CLI, an optional peer of its client, and 200 MB with it.
FROM pnpm AS dependencies
COPY package.json pnpm-lock.yaml pnpm-workspace.yaml ./
COPY scripts scripts
RUN pnpm install --frozen-lockfile --prod --no-optional --filter tandem-outbox

FROM ${BASE}
WORKDIR /app
COPY --from=dependencies /source/node_modules node_modules
COPY --from=build /source/package.json /source/LICENSE ./
COPY --from=build /source/dist dist
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000
# The image's `node` user, by number, so that Kubernetes can verify runAsNonRoot.
USER 1000:1000
EXPOSE 3000
HEALTHCHECK --interval=5s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then(r => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/tandem.js"]
CMD ["--help"]
