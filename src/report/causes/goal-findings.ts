import { fieldName, type FieldPath } from '../../kubernetes/field-path.ts';
import type { Difference, GoalFinding } from '../../readiness/finding.ts';
import { firstFew, plural, shortened } from '../../text/words.ts';
import type { Wordings } from './findings.ts';

const mostDifferences = 4;
const longestValue = 80;
const leadIn = 20;

/** Two values, each cut down to where they part if either is long. */
function excerpts(values: (string | undefined)[]): (string | undefined)[] {
  const [one = '', other = ''] = values;
  let shared = 0;
  while (shared < one.length && one[shared] === other[shared]) shared++;
  const isLong = Math.max(one.length, other.length) > longestValue;
  const start = isLong ? Math.max(0, shared - leadIn) : 0;
  return values.map((value) => {
    if (value === undefined) return value;
    const excerpt = shortened(`${start > 0 ? '…' : ''}${value.slice(start)}`, longestValue);
    return /^(?:[[{]|(?:-?[\d.]+|true|false)$)/.test(value) && !value.includes('\n')
      ? excerpt
      : JSON.stringify(excerpt);
  });
}

/** The end of a path, from the last key that says something by itself: `image`, `secretRef.name`, `env[MODE].value`. */
const shortName = (path: FieldPath) =>
  fieldName(
    path.slice(
      Math.max(
        0,
        path.findLastIndex((step) => typeof step === 'string' && !/^(?:name|key|value|path|port|type)$/.test(step)),
      ),
    ),
  );

function differenceText({ path, isSecret, ...values }: Difference): string {
  // Two values are alike if they differ only in what was masked.
  if (isSecret || (values.live !== undefined && values.live === values.declared)) return `${fieldName(path)} differs`;
  const [declared, live] = excerpts([values.declared, values.live]);
  const inFile = `${fieldName(path)} is ${declared === undefined ? '' : `${declared} `}in the file`;
  return `${inFile}, but ${live ?? 'not'} in the cluster`;
}

export const goalWords: Wordings<GoalFinding> = {
  GoalNotMet: ({ goal, quote }) => ({ title: `Goal not met: ${goal}`, message: `${goal} ${quote}` }),
  GoalUnreachable: ({ goal, outcome }) => ({
    title: `Finished without meeting ${goal}`,
    message: `it has finished (${outcome}), so it can no longer meet ${goal}`,
  }),
  FailOn: ({ goal }) => ({ title: `Meets failOn: ${goal}`, message: `it meets failOn: ${goal}` }),
  UserRule: ({ kind, expression, quote }) => ({
    title: `${expression} ${quote}`,
    message: `by your rule for ${kind}, ${expression} ${quote}`,
  }),
  NotApplied({ differences }) {
    const shown = differences.slice(0, mostDifferences).map(differenceText);
    const rest = differences.length - shown.length;
    const names = differences.map(({ path }) => shortName(path));
    return {
      title: `Not applied: ${firstFew([...new Set(names)])}`,
      message: `the file is not applied: ${[...shown, ...(rest > 0 ? [`and ${plural(rest, 'more field')}`] : [])].join('; ')}`,
    };
  },
  OtherImage: ({ container, image, wanted }) => ({
    title: `Other image: ${image}`,
    message: `container "${container}" has image "${image}", not "${wanted}"`,
  }),
  RolledBack({ from, to, abandonedImages }) {
    const images = abandonedImages.length > 0 ? ` (${firstFew(abandonedImages)})` : '';
    const rollout = from === undefined ? 'the rollout' : `revision ${from}`;
    return {
      title: to === undefined ? 'Rolled back' : `Rolled back to revision ${to}`,
      message: `${rollout}${images} was rolled back during the wait, to ${to === undefined ? 'an earlier template' : `revision ${to}`}`,
    };
  },
};
