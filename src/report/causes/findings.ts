import type { Finding } from '../../readiness/finding.ts';
import type { HelmFinding } from '../../readiness/helm.ts';
import { goalWords } from './goal-findings.ts';
import { describeHelm } from './helm.ts';
import { builtInWords } from './kind-findings.ts';
import { statusWords } from './status-findings.ts';
import type { Words } from './words.ts';

/** The words for each type of finding. The `reason` is the type, and the `title` the message, unless they are given. */
export type Wordings<F extends { type: string }> = {
  [T in F['type']]: (finding: Extract<F, { type: T }>) => Partial<Words> & Pick<Words, 'message'>;
};

const wordings = { ...statusWords, ...goalWords, ...builtInWords };

const isWordedHere = (finding: Finding): finding is Exclude<Finding, HelmFinding> =>
  Object.hasOwn(wordings, finding.type);

export function describeFinding(finding: Finding): Words {
  if (!isWordedHere(finding)) return describeHelm(finding);
  const { reason = finding.type, message, title = message, hint } = wordings[finding.type](finding as never);
  if (!finding.part) return { reason, title, message, hint };
  return { reason, title: `${title} (${finding.part})`, message: `${finding.part}: ${message}`, hint };
}
