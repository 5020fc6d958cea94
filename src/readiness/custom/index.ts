import type { KubeObject } from '../../kubernetes/object.ts';
import { byConditions, mustBe } from '../by-conditions.ts';
import { ready, type Verdict } from '../verdict.ts';

/** The verdict on an object of a kind that Kubernetes does not define. */
export function judgeCustom(object: KubeObject, hasStatusSubresource: boolean): Verdict {
  return hasStatusSubresource ? byConditions(object, { Ready: mustBe('True') }) : ready('exists');
}
