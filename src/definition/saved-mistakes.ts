import { FileError, InputError } from '../input/error.ts';
import { type Keys, locator, type Position } from '../input/location.ts';
import { descend, outline, spanOf } from '../input/outline.ts';
import { parseYaml } from '../input/yaml.ts';
import { valueAt } from '../kubernetes/field-path.ts';
import { items, record } from '../kubernetes/fields.ts';
import { parseFieldSelector, parseLabelSelector } from '../kubernetes/selector.ts';
import { parseDuration } from './duration.ts';
import { parseExpression, parseGoal } from './goals/parse.ts';
import { checkedImage, checkedName, checkedNamespace, parseKinds, parseReference } from './names.ts';
import { checkWait } from './plan.ts';
import { savedFileName, savedSchema } from './saved.ts';
import { mistakesIn, type SchemaMistake } from './schema.ts';

export interface Mistake extends Position {
  message: string;
  /** What should probably stand there. */
  suggestion?: string;
}

type Check = (written: string, key: string) => unknown;

const goal: Check = (written) => parseGoal(written);
const expression: Check = (written) => parseExpression('cel', written);

/** How each key of a wait, a target or a rule is read. */
const checks = new Map<string, Check>(
  Object.entries({
    timeout: parseDuration,
    stableFor: parseDuration,
    failAfter: parseDuration,
    for: goal,
    failOn: goal,
    image: checkedImage,
    namespace: checkedNamespace,
    selector: parseLabelSelector,
    fieldSelector: parseFieldSelector,
    exclude: parseReference,
    only: parseReference,
    targets: parseReference,
    kind: parseKinds,
    name: checkedName,
    helmRelease: checkedName,
    inProgress: expression,
    failed: expression,
    current: expression,
  }),
);

async function attempt(keys: Keys, check: () => unknown): Promise<SchemaMistake[]> {
  try {
    await check();
    return [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [{ keys, message: error.message }];
  }
}

async function badValues(value: unknown, keys: Keys, key = ''): Promise<SchemaMistake[]> {
  if (typeof value === 'string') return attempt(keys, () => checks.get(key)?.(value, key));
  const parts = Array.isArray(value)
    ? value.map((item, index) => badValues(item, [...keys, index], key))
    : Object.entries(record(value)).map(([own, child]) => badValues(child, [...keys, own], own));
  return (await Promise.all(parts)).flat();
}

/** What is wrong between the keys of a wait, each of which is right by itself. */
async function contradictions(wait: unknown, keys: Keys): Promise<SchemaMistake[]> {
  const { targets } = record(wait);
  const whole = await attempt(keys, () => checkWait(wait));
  if (whole.length === 0 || !Array.isArray(targets)) return whole.map((each) => ({ ...each, isKey: true }));
  if (targets.length === 0) return [{ ...whole[0]!, keys: [...keys, 'targets'] }];
  const alone = (target: unknown) => () => checkWait({ ...record(wait), targets: [target] });
  const each = await Promise.all(targets.map((target, index) => attempt([...keys, 'targets', index], alone(target))));
  const guilty = each.flat().filter(({ message }) => message === whole[0]!.message);
  return guilty.length > 0 ? guilty : [{ ...whole[0]!, isKey: true }];
}

async function mistakesOfContent(content: unknown): Promise<SchemaMistake[]> {
  const found = mistakesIn(savedSchema, content);
  const isWithin = (outer: Keys, inner: Keys) => outer.every((key, index) => inner[index] === key);
  const addNew = (more: SchemaMistake[]) =>
    found.push(...more.filter(({ keys }) => !found.some((known) => known.keys.join() === keys.join())));
  for (const name of Object.keys(record(valueAt(content, ['waits'])))) {
    const keys = ['waits', name];
    addNew(await badValues(valueAt(content, keys), keys));
    if (!found.some((known) => isWithin(keys, known.keys))) addNew(await contradictions(valueAt(content, keys), keys));
  }
  addNew(await badValues(items(valueAt(content, ['rules'])), ['rules']));
  return found;
}

/** Every mistake in the text of a `kubeready.yaml`, in order. The files that it names are not read. */
export async function mistakesInSaved(source: string): Promise<Mistake[]> {
  const locate = locator(source, '', savedFileName);
  let parsed;
  try {
    parsed = parseYaml(source, savedFileName, { uniqueKeys: true });
  } catch (error) {
    if (error instanceof FileError) return [{ ...error.position, message: error.problem }];
    if (error instanceof InputError) return [{ line: 1, column: 1, endColumn: 1, message: error.message }];
    throw error;
  }
  const roots = outline(parsed.events, source);
  const [first, ...others] = parsed.documents.flatMap((content, index) =>
    content === null ? [] : [{ content, root: roots[index]! }],
  );
  const found = first ? await mistakesOfContent(first.content) : [];
  const places = found.map(({ keys, isKey, message, suggestion }) => {
    const node = descend(first!.root, ...keys);
    return { span: (isKey && node.key) || spanOf(node), message, suggestion };
  });
  for (const { root } of others)
    places.push({ span: spanOf(root), message: 'The file must hold one YAML document.', suggestion: undefined });
  return places
    .sort((a, b) => a.span.start - b.span.start)
    .map(({ span, message, suggestion }) => {
      const { line, column, endColumn } = locate(span);
      return { line, column, endColumn, message, ...(suggestion && { suggestion }) };
    });
}
