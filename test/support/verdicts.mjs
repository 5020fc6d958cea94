import { planWait } from '../../src/definition/plan.ts';
import { absent, found, unreadable } from '../../src/kubernetes/read.ts';
import { matchesLabels, requirementsOf } from '../../src/kubernetes/selector.ts';
import { judge } from '../../src/readiness/judge.ts';
import { describeFinding } from '../../src/report/causes/findings.ts';

/** Answers reads from a list of objects. The kinds in `denied` cannot be read. */
function lookupIn(objects, denied) {
  const read = (kind, pick) =>
    denied.includes(kind) ? unreadable('No permission') : pick(objects.filter((each) => each.kind === kind));
  const get = (kind, _, name) =>
    read(kind, (all) => all.filter(({ metadata }) => metadata.name === name).map(found)[0] ?? absent);
  const events = (object, isWanted) =>
    read('Event', (all) =>
      found(all.filter((event) => event.involvedObject.name === object.metadata.name && isWanted(event))),
    );
  return {
    get,
    objects: ({ kind }) => read(kind, found),
    list: (kind, _, selector) =>
      read(kind, (all) =>
        found(all.filter(({ metadata }) => matchesLabels(requirementsOf(selector), metadata.labels))),
      ),
    events: (object) => events(object, () => true),
    warnings: (object) => events(object, ({ type }) => type === 'Warning'),
  };
}

export const goalsOf = async (goal) => (await planWait({ targets: ['pod/any'], for: goal })).targets[0].goals;

/** The verdict on an object that stands among `others`, with its findings in words as `said`. */
export function verdictOn(
  object,
  others = [],
  { denied = [], goals = { for: [{ type: 'ready' }], failOn: [] }, ...context } = {},
) {
  const lookup = lookupIn([object, ...others], denied);
  const defaults = { now: Date.now(), settle: true, memory: {}, images: [], userRules: new Map(), hasStatus: true };
  const verdict = judge(object, goals, { ...defaults, lookup, evidence: lookup, ...context });
  return { ...verdict, said: verdict.findings.map((finding) => describeFinding(finding).message).join('\n') };
}
