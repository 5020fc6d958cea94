import { appendFileSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { annotations } from '../report/annotations.ts';
import { markdownReport } from '../report/markdown.ts';
import type { Reported } from '../report/reported.ts';
import { writing } from './writing.ts';

/** GitHub drops a step's summary whole if it passes 1 MiB. */
const summaryLimits = { mostRows: 500, mostCharacters: 200_000 };

function fileInRepository(path: string): string | undefined {
  const steps = relative(process.env.GITHUB_WORKSPACE || '.', path).split(sep);
  return steps[0] === '..' || isAbsolute(steps.join(sep)) ? undefined : steps.join('/');
}

export const workflowCommands = (waits: Reported[]) =>
  waits.flatMap((wait) => annotations(wait, fileInRepository).map((command) => `${command}\n`)).join('');

export function appendStepSummary(waits: Reported[]): void {
  const path = process.env.GITHUB_STEP_SUMMARY;
  const markdown = waits.map((wait) => `\n${markdownReport(wait, summaryLimits)}`).join('');
  if (path) writing(`the step summary ${path}`, () => appendFileSync(path, markdown));
}
