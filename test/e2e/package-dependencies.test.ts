import { expect, test } from 'vitest'
import { readManifest, root, shippedPackages } from '../../scripts/workspace-packages.js'

// The workspace packages ship inside the root package, and find their dependencies through its list.
test('the root package depends on exactly what the packages inside it depend on', () => {
  const installedFor = (folder) =>
    Object.keys(readManifest(folder).dependencies ?? {})
      .filter((name) => !name.startsWith('@tandem/'))
      .map((name) => `${name}@${readManifest(`${folder}/node_modules/${name}`).version}`)

  const needed = shippedPackages().flatMap(({ folder }) => installedFor(folder))

  expect(new Set(installedFor(root))).toEqual(new Set(needed))
})
