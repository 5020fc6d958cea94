// Ansible's side of a module: the arguments come in a JSON file, and the answer goes to standard output.
import { readFileSync } from 'node:fs';
import type { Surroundings } from '../definition/playbook-connection.ts';
import type { TaskQuery } from '../definition/playbook-options.ts';
import type { Written } from '../definition/playbook-values.ts';
import { record } from '../kubernetes/fields.ts';
import { Redactor } from '../text/redactor.ts';
import { messageOf } from '../text/words.ts';
import { stringifyExactly } from './exact-json.ts';

export interface Answer {
  failed?: boolean;
  msg?: string;
  warnings?: string[];
}

export interface Module<Query extends TaskQuery> {
  read: (written: Written, surroundings: Surroundings) => Query;
  run: (query: Query) => Promise<Answer>;
  /** What a task that fails early still returns, so that an `until` on it can be evaluated. */
  fallback: object;
}

function writtenOptions(): Written {
  const [path] = process.argv.slice(2);
  if (!path) throw new Error('This is an Ansible module. It takes the path of a JSON file with its arguments.');
  const all = Object.entries(record(JSON.parse(readFileSync(path, 'utf8'))));
  return Object.fromEntries(all.filter(([key]) => !key.startsWith('_ansible_')));
}

async function answerOf<Query extends TaskQuery>({ read, run, fallback }: Module<Query>): Promise<Answer> {
  const redactor = new Redactor();
  try {
    if (parseInt(process.versions.node) < 20) throw new Error(`Node 20 or later is needed, not ${process.version}.`);
    const query = read(writtenOptions(), { folder: process.cwd(), environment: process.env });
    for (const credential of query.credentials) redactor.learn(credential, 'password');
    const answer = await run(query);
    const warnings = [...query.warnings, ...(answer.warnings ?? [])];
    return { ...answer, warnings: warnings.length > 0 ? warnings : undefined };
  } catch (error) {
    return { ...fallback, failed: true, msg: redactor.redact(messageOf(error)) };
  }
}

/** It only reads, so it never reports a change, and check mode makes no difference. */
export function serve<Query extends TaskQuery>(module: Module<Query>): void {
  void answerOf(module).then((answer) => {
    process.stdout.write(`${stringifyExactly({ changed: false, ...answer })}\n`, () =>
      process.exit(answer.failed ? 1 : 0),
    );
  });
}
