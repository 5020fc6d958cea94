// The folder of --evidence: plain files, and an index that says which they are. It may hold the user's own files too.
import { createHash } from 'node:crypto';
import { accessSync, constants, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import * as v from 'valibot';
import { InputError } from '../input/error.ts';
import { onFile } from '../input/text.ts';
import { isKind } from '../kubernetes/ref.ts';
import { printableJson } from '../text/printable.ts';
import type { SavedEvidence } from '../wait/evidence.ts';
import { errorKinds, type Snapshot } from '../wait/snapshot.ts';
import { writing } from './writing.ts';

const indexName = 'kubeready-evidence.json';
const version = 1;
const longestName = 200;

/** Nothing that an index names may lie outside its folder. */
const fileName = v.pipe(v.string(), v.regex(/^\w[\w.-]*$/));
const indexSchema = v.object({
  version: v.literal(version),
  /** The hash of each file as we wrote it. */
  written: v.record(fileName, v.string()),
  lists: v.array(fileName),
  logs: v.array(
    v.object({ namespace: v.string(), pod: v.string(), container: v.string(), previous: v.boolean(), file: fileName }),
  ),
  remarks: v.object({
    error: v.optional(v.object({ message: v.string(), kind: v.picklist(errorKinds) })),
    notes: v.array(v.string()),
  }),
  wait: v.looseObject({}),
});
const listSchema = v.object({
  items: v.array(
    v.looseObject({ apiVersion: v.string(), kind: v.string(), metadata: v.looseObject({ name: v.string() }) }),
  ),
});

/** The evidence, and the remarks of its report, to which the command line adds what became of the deploy command. */
export interface Kept {
  evidence: SavedEvidence;
  remarks: Pick<Snapshot, 'error' | 'notes'>;
}

const hashOf = (contents: string | Buffer) => createHash('sha256').update(contents).digest('hex');
const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** A folder from elsewhere could hold a link to any file of ours. */
function readPlain(path: string): string {
  return onFile(path, () => {
    if (!lstatSync(path).isFile()) throw new InputError(`${path} is not a plain file.`);
    return readFileSync(path, 'utf8').replace(/^\ufeff/, '');
  });
}

function readJson<Schema extends v.GenericSchema>(path: string, schema: Schema): v.InferOutput<Schema> {
  const text = readPlain(path);
  try {
    return v.parse(schema, JSON.parse(text));
  } catch {
    throw new InputError(`${path} is not as --evidence writes it: it is damaged, or from a newer version.`);
  }
}

function earlierIndex(folder: string) {
  const path = join(folder, indexName);
  return entryAt(path) && readJson(path, indexSchema);
}

/** Finds out now, rather than after a deploy, that evidence cannot be kept there. It makes no folder. */
export function checkEvidenceFolder(folder: string): void {
  if (!folder) throw new InputError('--evidence needs a folder.');
  writing(`evidence to ${folder}`, () => {
    earlierIndex(folder);
    let nearest = folder;
    while (!entryAt(nearest)) nearest = join(nearest, '..');
    accessSync(nearest, constants.W_OK);
  });
}

/** Replaces the files of an earlier run, but for those that were changed since. No other file is touched. */
export function writeEvidence(folder: string, { evidence, remarks }: Kept, report: string): void {
  const written: Record<string, string> = {};
  function add(wanted: string, contents: string): string {
    const { name, ext } = parse(wanted.replace(/^\W|[^\w.-]/g, '_'));
    const stem = name.slice(0, longestName);
    let free = stem + ext;
    for (let count = 2; entryAt(join(folder, free)); count++) free = `${stem}-${count}${ext}`;
    writeFileSync(join(folder, free), contents, { flag: 'wx' });
    written[free] = hashOf(contents);
    return free;
  }
  function addList(name: string, areEvents: boolean): string {
    const items = evidence.objects.filter((object) => isKind(object, 'Event') === areEvents);
    return add(name, `${printableJson({ apiVersion: 'v1', kind: 'List', items })}\n`);
  }

  writing(`evidence to ${folder}`, () => {
    mkdirSync(folder, { recursive: true });
    for (const [name, hash] of Object.entries(earlierIndex(folder)?.written ?? {})) {
      const path = join(folder, name);
      if (entryAt(path)?.isFile() && hashOf(readFileSync(path)) === hash) rmSync(path);
    }
    add('report.txt', `${report}\n`);
    const lists = [addList('objects.json', false), addList('events.json', true)];
    const logs = evidence.logs.map(({ lines, ...source }) => {
      const { namespace, pod, container, previous } = source;
      const name = `${namespace}_${pod}_${container}${previous ? '.previous' : ''}.log`;
      return { ...source, file: add(name, lines.map((line) => `${line}\n`).join('')) };
    });
    const index = { version, written, lists, logs, remarks, wait: evidence.wait };
    writeFileSync(join(folder, indexName), `${printableJson(index)}\n`);
  });
}

export function readEvidence(folder: string): Kept {
  if (!existsSync(join(folder, indexName)))
    throw new InputError(`${folder} holds no ${indexName}. inspect takes a dump, or a folder that --evidence wrote.`);
  const { lists, logs, wait, remarks } = readJson(join(folder, indexName), indexSchema);
  function linesOf(file: string): string[] {
    const lines = readPlain(join(folder, file)).split(/\r?\n/);
    return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
  }
  const evidence = {
    objects: lists.flatMap((file) => readJson(join(folder, file), listSchema).items),
    logs: logs.map(({ file, ...source }) => ({ ...source, lines: linesOf(file) })),
    wait,
  };
  return { evidence, remarks };
}
