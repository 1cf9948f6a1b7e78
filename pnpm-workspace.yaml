packages:
  - packages/*
  - services/*
  - examples/*
  - test
  - test/bench
  - test/oldest

# Prisma's scripts download engines that Tandem does not use; esbuild's only checks its binary; scarf's is telemetry,
# and Nest's an advertisement.
allowBuilds:
  "@nestjs/core": false
  "@prisma/engines": false
  "@scarf/scarf": false
  esbuild: false
  prisma: false

permissions:
  arktype:
    skills: false
