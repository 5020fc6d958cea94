import * as v from 'valibot';
import { InputError } from '../input/error.ts';
import type { Keys } from '../input/location.ts';
import { isRecord, record } from '../kubernetes/fields.ts';
import { nearMatch, suggesting } from '../text/near-match.ts';
import { shortened } from '../text/words.ts';

const described = <S extends v.GenericSchema>(schema: S, description: string) =>
  v.optional(v.pipe(schema, v.description(description)));

const word = v.pipe(v.string('text'), v.nonEmpty());
const flag = v.boolean('true or false');
const words = v.union([word, v.array(word)], 'text, or a list of texts');
const duration = v.union([v.string(), v.number()], 'a duration such as 30s or 5m');
const wholeNumber = 'a whole number, 0 or more';

const suggestedKeys = new WeakMap<v.BaseIssue<unknown>, string | undefined>();

/** An object that refuses a key it does not know, and offers the one that was probably meant. */
export function closedObject<E extends v.ObjectEntries>(entries: E) {
  return v.strictObject(entries, (issue) => {
    const { expected, input } = issue;
    if (expected === 'never') suggestedKeys.set(issue, nearMatch(String(input), Object.keys(entries)));
    if (expected === 'never') return suggesting(`unknown key "${String(input)}"`, String(input), Object.keys(entries));
    return expected === 'Object' ? 'a mapping of keys to values' : `the key ${expected} is missing.`;
  });
}

const criteria = {
  for: described(
    words,
    'The goal: ready, create, delete, condition=TYPE[=STATUS], jsonpath={EXPR}[=VALUE] or cel=EXPR. Several must all hold.',
  ),
  reason: described(word, 'The reason that a condition goal must have.'),
  failOn: described(words, 'Goals, any one of which fails the wait.'),
  min: described(
    v.union(
      [
        v.pipe(v.number(), v.integer(wholeNumber), v.minValue(0, wholeNumber)),
        v.pipe(v.string(), v.regex(/^\d+$/, wholeNumber)),
      ],
      wholeNumber,
    ),
    'How many objects must match. Default: 1.',
  ),
  snapshot: described(flag, 'Keep to the objects that exist at the start.'),
  drained: described(flag, "Also wait until a workload's old Pods are gone."),
  match: described(flag, "Whether a manifest's resources must equal what their file sets. Default: true."),
  image: described(words, 'NAME:TAG that every container of that repository must run.'),
  namespace: described(word, "Default: the context's namespace."),
};

const selectors = {
  selector: described(word, 'A label selector, such as app=web.'),
  fieldSelector: described(word, 'A field selector, such as spec.nodeName=n1.'),
};

const recursive = described(flag, 'Also read the folders inside a manifest folder.');

const targetSchemas = {
  manifest: closedObject({
    manifest: v.pipe(word, v.description('A file or folder of YAML or JSON.')),
    recursive,
    ...criteria,
  }),
  kustomize: closedObject({ kustomize: v.pipe(word, v.description('A folder with a kustomization.')), ...criteria }),
  helmRelease: closedObject({
    helmRelease: v.pipe(word, v.description('The name of a Helm release.')),
    chart: described(word, "The chart's folder, in which causes are shown. Default: the nearest chart of its name."),
    ...criteria,
  }),
  kind: closedObject({
    kind: v.pipe(word, v.description('A kind, plural, short name or kind.group. Commas join several into one set.')),
    apiVersion: described(word, 'Where the kind is served, if its name is not enough.'),
    name: described(word, "The object's name. Default: every object that matches."),
    ...selectors,
    ...criteria,
  }),
};

const target = v.union([word, ...Object.values(targetSchemas)]);

export const definitionSchema = closedObject({
  context: described(word, "Default: the kubeconfig's current context."),
  allNamespaces: described(flag, 'Look in every namespace.'),
  timeout: described(duration, 'One deadline for everything. Default: 5m. 0 checks once.'),
  stableFor: described(duration, 'How long everything must stay ready.'),
  failAfter: described(duration, 'Fail once a resource has been blocked this long.'),
  targets: described(v.array(target, 'a list'), 'KIND, KIND/NAME or a mapping. Default: everything in the namespace.'),
  exclude: described(words, 'KIND or KIND/NAME to leave out.'),
  only: described(words, 'KIND or KIND/NAME to keep, of the resources in manifests.'),
  recursive,
  ...selectors,
  ...criteria,
});

/** What to wait for. */
export type Definition = v.InferInput<typeof definitionSchema>;
export type TargetDefinition = NonNullable<Definition['targets']>[number];

const expression = (description: string) => v.pipe(v.string('a CEL expression'), v.description(description));

export const ruleSchema = closedObject({
  apiVersion: v.pipe(v.string('text'), v.description('The rule holds for every version of this group.')),
  kind: v.string('text'),
  inProgress: v.optional(expression('Tested first. True: the object is progressing.')),
  failed: v.optional(expression('Tested second. True: the object has failed.')),
  current: expression('Tested last. True: the object is ready.'),
});

/** What ready means for one kind. */
export type RuleDefinition = v.InferInput<typeof ruleSchema>;

/** Something in a value that does not fit its schema. */
export interface SchemaMistake {
  keys: Keys;
  /** Whether it is the last key that is wrong, and not its value. */
  isKey?: boolean;
  message: string;
  suggestion?: string;
}

type Issue = v.BaseIssue<unknown>;

const isUnknownKey = ({ expected }: Issue) => expected === 'never';

function explain(issues: Issue[], above: Keys): SchemaMistake[] {
  const keysOf = ({ path }: Issue) => [...above, ...(path ?? []).map(({ key }) => key as string | number)];
  const parentOf = (issue: Issue) => keysOf(issue).slice(0, -1).join();
  // A misspelt key also shows as a missing one, which says less.
  const unknown = issues.filter(isUnknownKey);
  const isEcho = (issue: Issue) =>
    issue.input === undefined && unknown.some((own) => parentOf(own) === parentOf(issue));
  return [...unknown, ...issues.filter((issue) => !isUnknownKey(issue) && !isEcho(issue))].flatMap((issue) => {
    const keys = keysOf(issue);
    // A union only says that nothing fitted. The keys of a target tell which form was meant.
    if (issue.type === 'union' && keys.at(-2) === 'targets') {
      const { input } = issue;
      const named = Object.entries(targetSchemas).find(([key]) => isRecord(input) && key in input);
      const meant = Object.entries(targetSchemas).find(([key]) => nearMatch(key, Object.keys(record(input))));
      const form = isRecord(input) ? ((named ?? meant)?.[1] ?? targetSchemas.kind) : word;
      return explain(v.safeParse(form, input).issues!, keys);
    }
    const isKey = issue.path?.at(-1)?.origin === 'key';
    const where = (isKey ? keys.slice(0, -1) : keys)
      .map((key, index) => (typeof key === 'number' ? `[${key}]` : index > 0 ? `.${key}` : key))
      .join('');
    const suggestion = suggestedKeys.get(issue);
    return [{ keys, isKey, message: inWords(issue, where), suggestion }];
  });
}

function inWords({ type, message, received }: Issue, where: string): string {
  if (type === 'non_empty') return `${where || 'it'} is empty.`;
  if (/[.?]$/.test(message)) return where ? `in ${where}, ${message}` : message;
  return `${where || 'it'} must be ${message}, not ${shortened(received, 60)}.`;
}

/** All that is wrong with `input`, the most telling first. */
export function mistakesIn(schema: v.GenericSchema, input: unknown): SchemaMistake[] {
  if (Array.isArray(input)) return [{ keys: [], message: 'it must be a mapping of keys to values, not a list.' }];
  return explain(v.safeParse(schema, input).issues ?? [], []);
}

/** Checks `input` against a schema, and throws the first problem as one line that begins with `what`. */
export function validate<S extends v.GenericSchema>(
  schema: S,
  input: unknown,
  what: string | ((keys: Keys) => string),
): v.InferOutput<S> {
  const result = v.safeParse(schema, input);
  if (result.success && !Array.isArray(input)) return result.output;
  const { keys, message } = mistakesIn(schema, input)[0]!;
  throw new InputError(`${typeof what === 'string' ? what : what(keys)}: ${message}`);
}
