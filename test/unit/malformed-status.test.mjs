import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { parseDump } from '../../src/definition/dump.ts';
import { toResult } from '../../src/report/result.ts';
import { textReport } from '../../src/report/text.ts';
import { builtInRules } from '../../src/readiness/rules.ts';
import { inspect } from '../../src/wait/inspect.ts';
import { condition, object } from '../support/objects.mjs';

const folder = new URL('../fixtures/recordings/', import.meta.url);

/** The objects of a recording as they were halfway through, and at its end. */
function scenesOf(file) {
  const { timeline } = JSON.parse(readFileSync(new URL(file, folder), 'utf8'));
  const upTo = (end) => [
    ...new Map(timeline.slice(0, end).map(({ object }) => [object.metadata.uid, object])).values(),
  ];
  return [upTo(Math.ceil(timeline.length / 2)), upTo(timeline.length)];
}

const status = {
  phase: 'Pending',
  observedGeneration: 1,
  currentReplicas: 1,
  conditions: ['Ready', 'Available', 'Established', 'AbleToScale', 'ScalingActive', 'Approved'].map((type) =>
    condition(type),
  ),
  loadBalancer: { ingress: [{ ip: '192.0.2.1' }] },
};
const oneOfEachKind = [...builtInRules.keys()].map((key) => {
  const [kind, ...group] = key.split('.');
  const spec = {
    selector: { app: 'x' },
    type: 'LoadBalancer',
    storageClassName: 'x',
    scaleTargetRef: { kind: 'Deployment', name: 'x' },
  };
  return object([group.join('.'), 'v1'].filter(Boolean).join('/'), kind, 'x', {
    namespace: 'n',
    metadata: { uid: key },
    spec,
    status,
    endpoints: [{ conditions: {} }],
  });
});
const recorded = readdirSync(folder)
  .filter((name) => name.endsWith('.json'))
  .flatMap(scenesOf);

/** Every place in an object, bar what identifies it. */
function placesIn(value, path = []) {
  const own = path.length === 0 || /^(apiVersion|kind|metadata(,name)?)$/.test(path.join()) ? [] : [path];
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return [...own, ...children.flatMap(([key, child]) => placesIn(child, [...path, key]))];
}

const junk = fc.oneof(
  fc.constantFrom(null, '', -1, 1e300, true, [], [null], {}, { toString: null }, [[]], 'constructor'),
  fc.jsonValue({ maxDepth: 2 }),
);

describe('malformed objects', () => {
  it('never make a rule, a diagnosis or a report throw', async () => {
    const scene = fc.oneof(fc.constant(oneOfEachKind), fc.constantFrom(...recorded));
    const damage = fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 40, size: 'max' });
    const goal = fc.constantFrom('ready', 'ready', 'condition=Ready', 'delete');
    await fc.assert(
      fc.asyncProperty(scene, damage, goal, fc.boolean(), async (original, blows, goal, asSet) => {
        const objects = structuredClone(original);
        const places = objects.flatMap((each) => placesIn(each).map((path) => [each, path]));
        for (const [index, value] of blows) {
          const [root, path] = places[index % places.length];
          const parent = path.slice(0, -1).reduce((found, key) => found?.[key], root);
          if (typeof parent === 'object' && parent !== null) parent[path.at(-1)] = structuredClone(value);
        }
        const snapshot = await inspect(parseDump(JSON.stringify(objects), 'dump'), {
          for: goal,
          targets: asSet ? ['pods', 'all'] : undefined,
        }).catch((error) => {
          if (!/nothing to judge/.test(error.message)) throw error;
        });
        if (!snapshot) return;
        assert.ok(textReport(snapshot));
        assert.ok(toResult(snapshot).resources.every(({ summary }) => typeof summary === 'string'));
      }),
      { seed: 1, numRuns: Number(process.env.KUBEREADY_RUNS ?? 1500), endOnFailure: true },
    );
  });
});
