import { groupKind, type KubeObject } from '../../kubernetes/object.ts';
import { ready, type Verdict } from '../verdict.ts';
import { isConfiguration } from './configuration.ts';
import { byConvention, statusSignal } from './convention.ts';
import { customRules } from './rules.ts';

/** The verdict on an object of a kind that Kubernetes does not define. */
export function judgeCustom(object: KubeObject, hasStatusSubresource: boolean): Verdict {
  const rule = customRules.get(groupKind(object));
  if (rule) return rule(object);
  const expectsStatus = hasStatusSubresource && !isConfiguration(object);
  return expectsStatus || statusSignal(object) ? byConvention(object) : ready('exists');
}
