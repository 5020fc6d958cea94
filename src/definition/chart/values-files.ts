import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { searchFiles } from '../../input/folders.ts';
import { limits } from '../../input/limits.ts';
import type { Keys, Location } from '../../input/location.ts';
import { valueAt } from '../../kubernetes/field-path.ts';
import { record } from '../../kubernetes/fields.ts';
import { placedDocuments, textFile } from '../placed-files.ts';
import type { Placed } from '../source.ts';
import { chartFileName, type Chart } from './folders.ts';
import { merged, valuesIn, type Value } from './values.ts';

/** What Helm recorded of a rendering. */
export interface Rendering {
  version?: string;
  /** The chart's own values. */
  defaults?: unknown;
  /** Those that were given with -f or --set. */
  given?: unknown;
}

const leavesOf = (values: unknown) => valuesIn(values).filter(({ value }) => typeof value !== 'object');

/** Helm does not record which files it was given. These hold some of the values, and the best fit comes first. */
function filesHolding(given: unknown, chart: Chart, cwd: string): Placed[] {
  const isYaml = (name: string) => /\.ya?ml$/.test(name) && name !== chartFileName;
  const [leaves, topKeys] = [leavesOf(given), Object.keys(record(given))];
  return [...new Set([chart.folder, cwd].flatMap((root) => searchFiles(root, isYaml)))]
    .filter((path) => !/(^|[\\/])(templates|crds)[\\/]/.test(relative(cwd, path)))
    .filter((path) => path !== join(chart.folder, 'values.yaml'))
    .sort((a, b) => Number(/values/i.test(b)) - Number(/values/i.test(a)))
    .slice(0, limits.searchedValuesFiles)
    .map((path) => textFile(path, cwd))
    .filter(({ source }) => topKeys.some((key) => source.includes(key)) && !/^apiVersion:/m.test(source))
    .flatMap((file) => placedDocuments(file).slice(0, 1))
    .map((file) => {
      const agreeing = leaves.filter(({ keys, value }) => valueAt(file.value, keys) === value).length;
      return { file, agreeing, score: agreeing - (leavesOf(file.value).length - agreeing) };
    })
    .filter(({ agreeing }) => agreeing > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ file }) => file);
}

/** The values that a chart was rendered with, and the files in which they stand. A subchart is its names, outermost first. */
export function valuesReader(chart: Chart, { defaults, given }: Rendering, cwd: string) {
  const ownFiles = new Map<string, Placed | undefined>();
  const values = new Map<string, Value[]>();
  let givenFiles: Placed[] | undefined;

  function ownFile(subchart: string[]): Placed | undefined {
    const path = join(chart.folder, ...subchart.flatMap((name) => ['charts', name]), 'values.yaml');
    if (!ownFiles.has(path)) ownFiles.set(path, placedDocuments(textFile(path, cwd))[0]);
    return ownFiles.get(path);
  }

  return {
    of(subchart: string[]): Value[] {
      const key = subchart.join('/');
      if (!values.has(key)) {
        const own = subchart.reduceRight((inner, name) => ({ [name]: inner }), ownFile(subchart)?.value);
        const layers = [subchart.length > 0 ? own : undefined, defaults ?? ownFile([])?.value, given ?? undefined];
        values.set(key, valuesIn(layers.reduce(merged)));
      }
      return values.get(key)!;
    },

    /** A value that was given with --set stands in no file. */
    placeOf(keys: Keys, subchart: string[]): Location | undefined {
      const value = valueAt(given, keys);
      if (value !== undefined) {
        givenFiles ??= filesHolding(given, chart, cwd);
        const holds = (file: Placed | undefined) => isDeepStrictEqual(valueAt(file?.value, keys), value);
        return [...givenFiles, ownFile([])].find(holds)?.at(...keys);
      }
      const within = (file: Placed | undefined, own: Keys) =>
        valueAt(file?.value, own) === undefined ? undefined : file!.at(...own);
      return within(ownFile([]), keys) ?? within(ownFile(subchart), keys.slice(subchart.length));
    },
  };
}
