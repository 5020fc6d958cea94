import { dirname, join, relative, resolve, sep } from 'node:path';
import { isFile, searchFiles } from '../../input/folders.ts';
import { record, text } from '../../kubernetes/fields.ts';
import { placedDocuments, textFile } from '../placed-files.ts';

export interface Chart {
  folder: string;
  name: string;
  version: string;
}

export const chartFileName = 'Chart.yaml';

export function chartIn(folder: string): Chart | undefined {
  const path = join(folder, chartFileName);
  if (!isFile(path)) return undefined;
  const { name, version } = record(placedDocuments(textFile(path, folder))[0]?.value);
  return { folder, name: text(name), version: text(version) };
}

/** The chart that a file or folder is, or is a part of. */
export function chartOf(path: string): Chart | undefined {
  return chartIn(path) ?? (dirname(path) === path ? undefined : chartOf(dirname(path)));
}

/** Whether a file is one that Helm renders, and so not what is applied. */
export function isChartTemplate(path: string): boolean {
  const chart = chartOf(path);
  return chart !== undefined && relative(chart.folder, path).startsWith(`templates${sep}`);
}

/** The chart of that name around or below a folder. Of several, that of the same version, and then the nearest. */
export function findChart(name: string, version: string | undefined, cwd = '.'): Chart | undefined {
  const around = chartOf(resolve(cwd));
  if (around?.name === name) return around;
  const charts = searchFiles(resolve(cwd), (file) => file === chartFileName)
    .map((path) => chartIn(dirname(path)))
    .filter((chart) => chart?.name === name);
  return charts.find((chart) => chart?.version === version) ?? charts[0];
}
