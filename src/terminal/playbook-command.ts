import { dirname } from 'node:path';
import { readInput } from '../definition/manifest-files.ts';
import { planWait } from '../definition/plan.ts';
import { allTasks, readTask } from '../definition/playbook-task.ts';
import { parsePlaybook } from '../definition/playbook.ts';
import { InputError } from '../input/error.ts';
import { messageOf } from '../text/words.ts';
import { hasPassed, taskOptions } from '../wait/playbook.ts';
import { definitionOf } from './definition.ts';
import type { Command } from './runner.ts';

export const runPlaybook: Command = async (runner, [file, ...more]) => {
  if (file === undefined || more.length > 0) throw new InputError('ansible needs one playbook or task list.');
  const tasks = allTasks(parsePlaybook(await readInput(file, runner.options), file));
  if (tasks.length === 0) throw new InputError(`${file} holds no k8s_info task.`);
  const flags = definitionOf(runner.values, []);
  if (flags.targets) throw new InputError('ansible takes its targets from the playbook.');
  const environment = { ...process.env, ...(runner.options.kubeconfig && { K8S_AUTH_KUBECONFIG: '' }) };
  // A slip in the last task should not show only after the others have been waited for.
  const runs = [];
  for (const task of tasks) {
    const query = readTask(task, { folder: dirname(file), environment });
    const definition = { ...query.definition, ...(flags.namespace && { allNamespaces: false }), ...flags };
    const options = taskOptions(query, runner.options);
    await planWait(definition, options).catch((error) =>
      Promise.reject(new InputError(`${task.place}: ${messageOf(error)}`)),
    );
    runs.push({ title: task.name, query, definition, options });
  }
  for (const { title, query, definition, options } of runs) {
    await runner.reporter.announce(`TASK [${title}]`);
    const snapshot = await runner.wait(definition, options);
    const task = { title, hide: query.hide, hasPassed: hasPassed(query, snapshot) };
    const showsObjects = query.objects ?? !query.waits;
    const code = await runner.reporter.report(snapshot, { ...task, ...(showsObjects && { objects: true }) });
    if (!task.hasPassed) return code;
  }
  return 0;
};
