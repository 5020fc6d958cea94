import { isRecord, record } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { byConditions, willBe } from '../by-conditions.ts';
import { outdated, type Verdict } from '../verdict.ts';
import { conditionSignals } from './condition-signals.ts';
import { counts } from './count-signals.ts';
import { errors, firstStep, flags, qualifiedStateWords, stateWords, suspension } from './field-signals.ts';
import { parts } from './parts.ts';
import { gravest, type Signal } from './signals.ts';
import { unrecognised } from './unrecognised.ts';

/** Other names for `observedGeneration`. */
const generationFields = ['lastObservedGeneration', 'reconciledGeneration', 'lastReconciledGeneration'];

/** All that the status says by the common conventions. One signal against outweighs any number in favour. */
export function statusSignal(object: KubeObject): Signal {
  const status = record(object.status);
  const unseen = gravest(...generationFields.map((field) => outdated(object, status[field])));
  if (unseen) return unseen;
  const { signals, stale } = conditionSignals(object);
  // Plain fields carry no generation, and are as old as the conditions that were written with them.
  if (stale) return gravest(...signals);
  const plain = gravest(...signals, stateWords(object), flags(status)) ?? qualifiedStateWords(object);
  return gravest(gravest(plain, counts(object)) ?? firstStep(object), errors(status), parts(object));
}

export function byConvention(object: KubeObject): Verdict {
  const verdict = gravest(suspension(object), statusSignal(object)) ?? unrecognised(object);
  // Crossplane's managed resources, whatever their group, are Synced well before they have a Ready condition.
  const managed = isRecord(record(object.spec).forProvider);
  return managed ? alsoNeeds(object, verdict, ['Ready']) : verdict;
}

/** For objects whose other conditions turn true first, and could be taken for the whole story. */
export function alsoNeeds(object: KubeObject, verdict: Verdict, types: string[]): Verdict {
  if (verdict.state !== 'ready' && verdict.state !== 'unknown') return verdict;
  return byConditions(object, Object.fromEntries(types.map((type) => [type, willBe('True')])));
}
