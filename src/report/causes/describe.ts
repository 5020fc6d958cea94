import type { Cause } from '../../diagnosis/cause.ts';
import type { DiagnosedFact, Fact, Remedy } from '../../diagnosis/facts.ts';
import { containerWords } from './containers.ts';
import { sentences } from './diagnosed.ts';
import { describeFinding } from './findings.ts';
import { networkWords } from './network.ts';
import { objectWords } from './objects.ts';
import { podWords } from './pods.ts';
import { referenceWords } from './references.ts';
import { waitWords } from './wait.ts';
import type { Words } from './words.ts';
import { workloadWords } from './workloads.ts';

const wordings = {
  ...containerWords,
  ...podWords,
  ...workloadWords,
  ...referenceWords,
  ...networkWords,
  ...objectWords,
  ...waitWords,
};

/** Tells what diagnosis has found from what a verdict says. */
export const isDiagnosed = (fact: Fact): fact is DiagnosedFact => Object.hasOwn(wordings, fact.type);

function factWords(cause: Cause): Words {
  const { fact } = cause;
  if (!isDiagnosed(fact)) return describeFinding(fact);
  const { reason = fact.type, ...words } = wordings[fact.type](fact as never, cause);
  return { reason, ...words };
}

function remedyWords(remedy: Remedy): string {
  if (remedy.type === 'DeleteJob') return 'A failed Job does not run again when applied: delete it first.';
  const { name, namespace } = remedy.pod;
  return remedy.type === 'MakeRoom'
    ? `Its own old pod/${name} holds such a place until a new Pod is ready. Raise maxUnavailable, or use the Recreate strategy.`
    : `This Pod is on a superseded revision and must be deleted; applying again will not help: kubectl delete pod ${name} -n ${namespace}`;
}

export function describeCause(cause: Cause): Words {
  const { remedy, unreadSecret, past } = cause;
  const { reason, title, message, hint } = factWords(cause);
  if (past === 'earlier') return { reason: 'EarlierError', title: `Earlier: ${title}`, message: `earlier: ${message}` };
  if (past === 'firstTry') return { reason, title: `First try: ${title}`, message: `on the first try, ${message}` };
  const withheld =
    unreadSecret &&
    `Its output is left out, as it may hold values of Secret "${unreadSecret}", which cannot be read. --reveal-secrets shows it.`;
  return {
    reason,
    title,
    message,
    hint: sentences(remedy?.type !== 'DeleteOldPod' && hint, withheld, remedy && remedyWords(remedy)),
  };
}
