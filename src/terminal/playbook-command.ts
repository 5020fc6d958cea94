import { dirname } from 'node:path';
import { readInput } from '../definition/manifest-files.ts';
import { planWait } from '../definition/plan.ts';
import { parsePlaybook } from '../definition/playbook.ts';
import { InputError } from '../input/error.ts';
import { messageOf } from '../text/words.ts';
import { hasPassed, taskOptions } from '../wait/playbook.ts';
import { definitionOf } from './definition.ts';
import type { Command } from './runner.ts';

export const runPlaybook: Command = async (runner, [file, ...more]) => {
  if (file === undefined || more.length > 0) throw new InputError('ansible needs one playbook or task list.');
  const tasks = parsePlaybook(await readInput(file, runner.options), file);
  if (tasks.length === 0) throw new InputError(`${file} holds no k8s_info task.`);
  const flags = definitionOf(runner.values, []);
  if (flags.targets) throw new InputError('ansible takes its targets from the playbook.');
  // A slip in the last task should not show only after the others have been waited for.
  const queries = [];
  for (const task of tasks) {
    const query = task.read();
    const definition = { ...query.definition, ...(flags.namespace && { allNamespaces: false }), ...flags };
    await planWait(definition).catch((error) =>
      Promise.reject(new InputError(`${file}:${task.line}: ${messageOf(error)}`)),
    );
    queries.push({ ...query, name: task.name, definition });
  }
  for (const query of queries) {
    await runner.reporter.announce(`TASK [${query.name}]`);
    const snapshot = await runner.wait(query.definition, taskOptions(query, dirname(file)));
    const task = { title: query.name, hide: query.hide, hasPassed: hasPassed(query, snapshot) };
    const code = await runner.reporter.report(snapshot, { ...task, ...(!query.waits && { objects: true }) });
    if (!task.hasPassed) return code;
  }
  return 0;
};
