import { join, resolve } from 'node:path';
import { isFile, searchFiles } from '../../input/folders.ts';
import type { Keys, Location } from '../../input/location.ts';
import { valueAt } from '../../kubernetes/field-path.ts';
import { record } from '../../kubernetes/fields.ts';
import { isSamePath } from '../../programs/paths.ts';
import type { Declared, Resources } from '../manifest.ts';
import { placedDocuments, textFile, type TextFile } from '../placed-files.ts';
import { itemsAt, keysIn, type Placed, type Source } from '../source.ts';
import { chartFileName, chartIn, findChart, type Chart } from './folders.ts';
import { bestFitting, definitionsIn, nodeOf, parseTemplate, type TemplateNode } from './template.ts';
import { valuesReader, type Rendering } from './values-files.ts';
import { valueBehind } from './values.ts';

/** Where to look for the chart that something was rendered from. */
export interface ChartPlace {
  cwd?: string;
  /** The chart's folder. Default: the chart of that name in or around `cwd`. */
  chart?: string;
}

/** Reads a chart's files as they are asked for, each once. */
function chartReader(chart: Chart, rendering: Rendering, cwd: string) {
  const templates = new Map<string, { file: TextFile; documents: TemplateNode[] }>();
  let known: Map<string, string> | undefined;
  const helpers = () => searchFiles(chart.folder, (name) => name.startsWith('_') || name.endsWith('.tpl'));
  const definitions = () => (known ??= new Map(helpers().flatMap((path) => definitionsIn(textFile(path, cwd).source))));
  return {
    templates,
    values: valuesReader(chart, rendering, cwd),

    template(path: string) {
      if (templates.has(path) || !isFile(path)) return templates.get(path);
      const file = textFile(path, cwd);
      return templates.set(path, { file, documents: parseTemplate(file.source) }).get(path);
    },

    /** Some actions, and the named templates that they include at any remove. */
    withIncluded(actions: string[]): string {
      const parts = new Set(actions);
      for (const part of parts)
        for (const [, name] of part.matchAll(/\b(?:include|template)\s+"([^"]+)"/g))
          parts.add(definitions().get(name!) ?? '');
      return [...parts].join('\n');
    },

    /** Where Chart.yaml asks for a subchart. */
    dependency(name: string): Location | undefined {
      const [own] = placedDocuments(textFile(join(chart.folder, chartFileName), cwd));
      const isIt = ({ value }: Placed) => (record(value).alias ?? record(value).name) === name;
      return own && itemsAt(own, 'dependencies').find(isIt)?.at('name');
    },
  };
}

function sourceOf(
  { object, template }: Declared,
  chart: Chart,
  reader: ReturnType<typeof chartReader>,
): Source | undefined {
  const steps = template!.split('/').slice(1);
  // The name comes from the cluster, and must not lead out of the chart.
  if (steps.some((step) => step === '..' || step.includes('\\'))) return undefined;
  const subchart = steps.slice(0, steps.indexOf('templates')).filter((_, index) => index % 2 === 1);
  const { file, documents = [] } = reader.template(join(chart.folder, ...steps)) ?? {};
  const document = bestFitting(documents, object);
  const lineOf = (keys: Keys) => document && file!.locate(nodeOf(document, object, keys).node.span);
  const start =
    file?.locate(document?.children[0]?.span ?? { start: 0, end: 0 }) ?? reader.dependency(subchart[0] ?? '');
  if (!start) return undefined;

  function place(keys: Keys): Location | undefined {
    const { node, rest = [] } = document ? nodeOf(document, object, keys) : {};
    // A template may be nothing but an include.
    const actions = node?.actions ?? file?.source.match(/\{\{.*?\}\}/gs);
    if (actions?.length === 0) return lineOf(keys);
    const lastItem = keys.findLastIndex((key) => typeof key === 'number');
    const rendered = {
      keys,
      rest,
      subchart,
      value: valueAt(object, keys),
      itemName: lastItem < 0 ? undefined : valueAt(object, [...keys.slice(0, lastItem + 1), 'name']),
      code: actions ? reader.withIncluded(actions) : undefined,
      scopes: node?.scopes.join() ?? '',
    };
    const value = valueBehind(rendered, reader.values.of(subchart));
    return (value && reader.values.placeOf(value.keys, subchart)) ?? lineOf(keys);
  }

  return {
    line: start.line,
    name: lineOf(['metadata', 'name']) ?? start,
    find(path) {
      const keys = keysIn(object, path);
      return keys && place(keys);
    },
    lineIn: (path) => (isSamePath(path, start.path) ? start.line : undefined),
  };
}

/** Gives what Helm rendered the lines of the chart that it came from, if that chart is at hand. */
export function withChartSources(rendered: Resources, place: ChartPlace, rendering: Rendering = {}): Resources {
  const name = rendered.resources.find(({ template }) => template)?.template!.split('/')[0];
  const cwd = resolve(place.cwd ?? '.');
  const chart = name && (place.chart ? chartIn(resolve(cwd, place.chart)) : findChart(name, rendering.version, cwd));
  if (!chart) return rendered;
  const reader = chartReader(chart, rendering, cwd);
  const resources = rendered.resources.map((declared) =>
    declared.template?.startsWith(`${name}/`) ? { ...declared, source: sourceOf(declared, chart, reader) } : declared,
  );
  const paths = [join(chart.folder, 'values.yaml'), ...reader.templates.keys()];
  return { ...rendered, resources, paths: [...rendered.paths, ...paths.filter(isFile)] };
}
