import type { WaitFact } from '../../diagnosis/facts.ts';
import type { KindDoubt } from '../../kubernetes/kinds.ts';
import { meantKind } from '../../text/near-match.ts';
import { didYouMean, meantLabel, saying, sentences, type FactWords } from './diagnosed.ts';

const within = (namespace: string | undefined) => (namespace ? ` in namespace ${namespace}` : '');

const doubtWords = (doubt: KindDoubt) =>
  doubt.because === 'starting'
    ? 'The API server may still be starting.'
    : `The API of ${doubt.groups.join(', ')} is unavailable.`;

export const waitWords: FactWords<WaitFact> = {
  NotFound: ({ kind, name, selectors, namespace }, { suggestion }) => ({
    title: `Not found: ${name}`,
    message: `${kind} "${name}"${selectors.length > 0 ? ` with ${selectors.join(' and ')}` : ''} not found${within(namespace)}`,
    hint: didYouMean(suggestion),
  }),
  NoMatch: ({ noun, selectors, namespace, label }) => ({
    title: selectors.length > 0 ? `Nothing matches: ${selectors.join(', ')}` : 'None exists',
    message:
      (selectors.length > 0 ? `no ${noun} matches ${selectors.join(' and ')}` : `there is no ${noun}`) +
      within(namespace),
    hint: meantLabel(label),
  }),
  JobRemoved: ({ hadCompleted, quote }) => ({
    title: `${hadCompleted ? 'Completed' : 'Failed'}, then removed`,
    message: `a Job of that name had ${hadCompleted ? 'completed' : 'failed'}, and has been removed${saying(quote)}`,
    hint: 'If its ttlSecondsAfterFinished removed it, raise that, or start the wait before the Job ends.',
  }),
  FailOnDelete: () => ({ reason: 'FailOn', title: 'Deleted', message: 'it meets failOn: delete' }),
  AwaitingReplacement: () => ({ title: 'Not replaced yet', message: 'its owner has not replaced it yet' }),
  Checking: () => ({ title: 'Checking', message: 'what it depends on has not been read yet' }),
  NotInSnapshot: () => ({
    title: 'Not in the snapshot',
    message: 'what matches now came after the start, and snapshot leaves it out',
  }),
  TooFew: ({ min, found }) => ({
    title: `Too few: ${found} of ${min}`,
    message: `${min} must match, and only ${found} ${found === 1 ? 'does' : 'do'}`,
  }),
  UnknownKind: ({ kind, apiVersion, source, meant, doubt }) => ({
    title: `Unknown kind: ${kind}`,
    message: `${source === 'dump' ? 'the dump holds' : 'the cluster serves'} no kind "${kind}"${apiVersion ? ` in ${apiVersion}` : ''}`,
    hint: sentences(meantKind(meant), doubt && doubtWords(doubt)),
  }),
  ImageNotUsed: ({ image }) => ({
    title: `Image not used: ${image}`,
    message: `nothing in the wait has a container from the repository of image "${image}"`,
  }),
  DeployFailed: ({ quote }) => ({
    title: 'Deploy command failed',
    message: `the deploy command failed${saying(quote)}`,
  }),
};
