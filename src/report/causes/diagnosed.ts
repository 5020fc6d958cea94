import type { Cause } from '../../diagnosis/cause.ts';
import type { DiagnosedFact, UnmatchedLabel } from '../../diagnosis/facts.ts';
import type { Words } from './words.ts';

/** The words for each type of fact. The `reason` is the type, unless it is given. */
export type FactWords<F extends DiagnosedFact> = {
  [T in F['type']]: (fact: Extract<F, { type: T }>, cause: Cause) => Omit<Words, 'reason'> & { reason?: string };
};

/** `: what the cluster said`, if it said anything. */
export const saying = (quote: string | undefined) => (quote ? `: ${quote}` : '');

export const didYouMean = (word: string | undefined) => (word ? `Did you mean "${word}"?` : undefined);

export const meantLabel = (label: UnmatchedLabel | undefined) =>
  didYouMean(label?.meant && `${label.meant.key}=${label.meant.value}`);

export const sentences = (...parts: (string | undefined | false)[]) => parts.filter(Boolean).join(' ') || undefined;
