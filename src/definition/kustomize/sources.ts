import { isSamePath } from '../../programs/paths.ts';
import { isPartOf } from '../likeness.ts';
import type { Declared } from '../manifest.ts';
import { keysIn, type Source } from '../source.ts';
import type { KustomizeFiles } from './kustomization.ts';
import { lineagesOf, type Lineage } from './lineage.ts';
import { builtField, lastSetting } from './setters.ts';

function sourceOf({ object }: Declared, { name, mentions, setters }: Lineage): Source {
  return {
    line: mentions[0]!.line,
    name,
    find(path) {
      const keys = keysIn(object, path);
      return keys && lastSetting(setters, builtField(object, keys));
    },
    lineIn: (path) => mentions.find((mention) => isSamePath(mention.path, path))?.line,
  };
}

/** Gives each built resource the lines that it came from. One from a remote base has none. */
export function withKustomizeSources(resources: Declared[], folder: string, files: KustomizeFiles): Declared[] {
  const lineages = lineagesOf(folder, files);
  const byName = new Map<string, Lineage[]>();
  for (const lineage of lineages) {
    const key = `${lineage.kind}/${lineage.names.at(-1)}`;
    byName.set(key, [...(byName.get(key) ?? []), lineage]);
  }
  const named = resources.map(({ kind, name, namespace }) => {
    const unhashed = byName.get(`${kind}/${name.replace(/-[a-z\d]{10}$/, '')}`);
    const candidates = byName.get(`${kind}/${name}`) ?? unhashed ?? [];
    return candidates.find((lineage) => lineage.namespace === namespace) ?? candidates[0];
  });
  // A plug-in or a replacement may have renamed the rest.
  const taken = new Set(named);
  const rest = lineages.filter((lineage) => !taken.has(lineage));
  return resources.map((declared, index) => {
    const lineage =
      named[index] ?? rest.find(({ kind, names }) => kind === declared.kind && isPartOf(names[0]!, declared.name));
    return lineage ? { ...declared, source: sourceOf(declared, lineage) } : declared;
  });
}
