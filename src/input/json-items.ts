import type { Span } from './location.ts';

const [quote, backslash, openList, closeList, openMapping, closeMapping] = Buffer.from('"\\[]{}');

/**
 * Where the objects in the `items` of a JSON object stand in its UTF-8 bytes, and where that list's inside does. Parsed
 * one by one, they spare a text of the whole, which would take up to twice its size. Nothing if there is no such list.
 */
export function findItems(bytes: Buffer): { items: Span[]; inside: Span } | undefined {
  const items: Span[] = [];
  let [depth, listStart, itemStart] = [0, -1, 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === quote) {
      for (at++; at < bytes.length && bytes[at] !== quote; at++) if (bytes[at] === backslash) at++;
    } else if (byte === openList || byte === openMapping) {
      const isItems =
        depth === 1 && byte === openList && /"items"\s*:\s*$/.test(bytes.toString('latin1', Math.max(0, at - 32), at));
      if (isItems) listStart = at + 1;
      if (++depth === 3) itemStart = at;
    } else if (byte === closeList || byte === closeMapping) {
      if (--depth === 0) return undefined;
      if (listStart >= 0 && depth === 2) items.push({ start: itemStart, end: at + 1 });
      if (listStart >= 0 && depth === 1) return { items, inside: { start: listStart, end: at } };
    }
  }
  return undefined;
}
