packages:
  - packages/*
  - services/*
  - examples/*
  - test

# Prisma's scripts download engines that Tandem does not use; esbuild's only checks its binary.
allowBuilds:
  "@prisma/engines": false
  esbuild: false
  prisma: false
