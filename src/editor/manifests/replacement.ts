import type { Field } from '../../kubernetes/field-path.ts';

/** Names, keys, ports and images. A suggestion comes from the cluster, and nothing else of it may enter a file. */
const harmless = /^[\w./][\w./:@-]*(?<!:)$/;
/** What kubectl would read as a boolean, a null or a number. */
const notText = /^(y|n|yes|no|on|off|true|false|null|[\d._]+(e\d+)?|0x[\da-f]+|0o\d+)$/i;

/** The file may hold only a part of the value, as when an overlay adds a prefix, or a template joins two values. */
function partFor(written: string, value: string, suggestion: string): string | undefined {
  for (let at = value.indexOf(written); written && at >= 0; at = value.indexOf(written, at + 1)) {
    const [head, tail] = [value.slice(0, at), value.slice(at + written.length)];
    const fits = suggestion.length > head.length + tail.length;
    if (fits && suggestion.startsWith(head) && suggestion.endsWith(tail))
      return suggestion.slice(head.length, suggestion.length - tail.length);
  }
  return undefined;
}

/** A scalar as it stands in a file. `quote` is the mark around it, or empty. */
export interface Scalar {
  text: string;
  quote: string;
}

/** What to write in place of a scalar and its quotes, so that the field holds `suggestion`. Nothing if that is not sure. */
export function replacementFor({ text, quote }: Scalar, { path, value = '' }: Field, suggestion: string) {
  const part = partFor(text, value, suggestion);
  if (part === undefined || part === text || !harmless.test(part)) return undefined;
  const key = path.at(-1);
  const isPortNumber = typeof key === 'string' && /^number$|port$/i.test(key) && /^\d+$/.test(suggestion);
  // In quotes, a port's number would be taken for a port's name.
  const mark = isPortNumber ? '' : quote || (notText.test(part) || /^\d+$/.test(text) ? '"' : '');
  return { text: part, quote: mark };
}
