import { record, text } from '../kubernetes/fields.ts';
import { nearMatch } from '../text/near-match.ts';
import type { UnmatchedLabel } from './facts.ts';

/** A look-up of names gives only the first few hundred, so a longer answer does not show that a label is absent. */
const surelyWhole = 250;

/** The first label of a selector that none of the candidates has, with the label that was probably meant. */
export function unmatchedLabel(
  selector: Record<string, unknown>,
  candidates: readonly unknown[],
): UnmatchedLabel | undefined {
  const present = candidates.flatMap((labels) => Object.entries(record(labels)));
  for (const [key, wanted] of Object.entries(selector)) {
    const value = text(wanted);
    if (present.some(([otherKey, other]) => otherKey === key && other === value)) continue;
    const values = present.filter(([other]) => other === key).map(([, other]) => text(other));
    const nearValue = nearMatch(value, values);
    const keys = present.filter(([, other]) => other === value).map(([other]) => other);
    // Many labels hold such a value, so it points to none of them.
    const nearKey = nearMatch(key, keys) ?? (/^(true|false|\d*)$/.test(value) ? undefined : keys[0]);
    const meant = nearValue ? { key, value: nearValue } : nearKey ? { key: nearKey, value } : undefined;
    if (meant || candidates.length < surelyWhole) return { key, value, meant };
  }
  return undefined;
}

/** What the label's value should be, if its key is right. */
export const suggestedValue = ({ key, meant }: UnmatchedLabel) => (meant?.key === key ? meant.value : undefined);
