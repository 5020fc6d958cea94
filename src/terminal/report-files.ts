import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { InputError } from '../input/error.ts';
import { isSamePath } from '../programs/paths.ts';
import { junitReport } from '../report/junit.ts';
import { markdownReport } from '../report/markdown.ts';
import type { Reported } from '../report/reported.ts';
import { toResult } from '../report/result.ts';
import { printableJson } from '../text/printable.ts';
import { writing } from './writing.ts';

function jsonReport(waits: Reported[]): string {
  const results = waits.map(({ snapshot, objects, hide }) => toResult(snapshot, { objects, hide }));
  const isPlaybook = waits.some(({ title }) => title !== undefined);
  return `${printableJson(isPlaybook ? results : results[0])}\n`;
}

const formats: Partial<Record<string, (waits: Reported[]) => string | Promise<string>>> = {
  '.json': jsonReport,
  '.xml': junitReport,
  '.md': (waits) => waits.map((wait) => markdownReport(wait)).join('\n'),
};

function formatOf(path: string) {
  const format = formats[extname(path).toLowerCase()];
  if (format) return format;
  throw new InputError(`--report takes a file that ends in .json, .xml (JUnit) or .md, not "${path}".`);
}

/** Finds out now, rather than after a deploy, that a report cannot be written. */
export function prepareReports(paths: string[], inputs: string[]): void {
  paths.forEach(formatOf);
  const input = paths.find((path) => inputs.some((each) => isSamePath(resolve(each), resolve(path))));
  if (input) throw new InputError(`--report would overwrite ${input}, which is an input.`);
  for (const path of paths) {
    writing(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      appendFileSync(path, '');
    });
  }
}

export async function writeReport(path: string, waits: Reported[]): Promise<void> {
  const text = await formatOf(path)(waits);
  writing(path, () => writeFileSync(path, text));
}
