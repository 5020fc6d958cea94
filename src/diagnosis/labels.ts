import { record, text } from '../kubernetes/fields.ts';
import { nearMatch } from '../text/near-match.ts';

/** The first label of a selector that none of the candidates has, with the label that was probably meant. */
export function unmatchedLabel(
  selector: Record<string, unknown>,
  candidates: readonly unknown[],
): { culprit: { key: string; value: string }; hint?: string } | undefined {
  const present = candidates.flatMap((labels) => Object.entries(record(labels)));
  for (const [key, wanted] of Object.entries(selector)) {
    const value = text(wanted);
    if (present.some(([otherKey, other]) => otherKey === key && other === value)) continue;
    const nearValue = nearMatch(
      value,
      present.filter(([other]) => other === key).map(([, other]) => text(other)),
    );
    const keys = present.filter(([, other]) => other === value).map(([other]) => other);
    const nearKey = nearMatch(key, keys) ?? keys[0];
    const meant = nearValue ? `${key}=${nearValue}` : nearKey && `${nearKey}=${value}`;
    return { culprit: { key, value }, hint: meant && `Did you mean "${meant}"?` };
  }
  return undefined;
}
