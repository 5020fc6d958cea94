import { EVENT_ID, type AliasEvent, type Event } from 'js-yaml';
import type { Span } from './location.ts';

/** Where a YAML value stands in its text. A list or mapping has no length, and neither has an empty value. */
export interface OutlineNode extends Span {
  /** Where its key stands, if it is the value of one. */
  key?: Span;
  /** An earlier value of the same key, which this one overrides. */
  overrides?: OutlineNode;
  /** By key, or by index in a list. Worked out when asked for, since few of a large file's nodes ever are. */
  children?: () => Map<string, OutlineNode>;
}

/** One node for each document. `offset` is where `source` begins in its file. */
export function outline(events: readonly Event[], source: string, offset = 0): OutlineNode[] {
  /** The indexes of the events that stand directly inside the one at `parent`, or at -1 of the documents. */
  function inside(parent: number): number[] {
    const found: number[] = [];
    for (let index = parent + 1, depth = 0; index < events.length; index++) {
      const { type } = events[index]!;
      if (type === EVENT_ID.POP && depth-- === 0) break;
      if (type === EVENT_ID.POP) continue;
      if (depth === 0) found.push(index);
      if (type !== EVENT_ID.SCALAR && type !== EVENT_ID.ALIAS) depth++;
    }
    return found;
  }

  const anchorOf = ({ anchorStart, anchorEnd }: Omit<AliasEvent, 'type'>) => source.slice(anchorStart, anchorEnd);

  /** For the index of each alias, that of the value which it stands for. */
  function resolveAliases(): Map<number, number | undefined> {
    const anchors = new Map<string, number>();
    const resolved = new Map<number, number | undefined>();
    events.forEach((event, index) => {
      if (event.type === EVENT_ID.ALIAS) resolved.set(index, anchors.get(anchorOf(event)));
      else if ('anchorStart' in event && event.anchorStart >= 0) anchors.set(anchorOf(event), index);
    });
    return resolved;
  }
  let aliases: Map<number, number | undefined> | undefined;

  /** An empty value has no text of its own, and stands at `otherwise`. */
  function nodeAt(index: number, otherwise: number): OutlineNode {
    const event = events[index]!;
    const anchored = event.type === EVENT_ID.ALIAS ? (aliases ??= resolveAliases()).get(index) : undefined;
    if (anchored !== undefined) return nodeAt(anchored, otherwise);
    if (event.type === EVENT_ID.SCALAR && event.valueStart >= 0)
      return { start: offset + event.valueStart, end: offset + event.valueEnd };
    if (event.type !== EVENT_ID.MAPPING && event.type !== EVENT_ID.SEQUENCE)
      return { start: otherwise, end: otherwise };
    const start = offset + event.start;
    const read = event.type === EVENT_ID.MAPPING ? pairsOf : itemsOf;
    let children: Map<string, OutlineNode> | undefined;
    return { start, end: start, children: () => (children ??= read(inside(index), start)) };
  }

  const itemsOf = (indexes: number[], start: number) =>
    new Map(indexes.map((index, position) => [String(position), nodeAt(index, start)]));

  function pairsOf(indexes: number[], start: number): Map<string, OutlineNode> {
    const pairs = new Map<string, OutlineNode>();
    const merged: OutlineNode[] = [];
    for (let pair = 0; pair < indexes.length; pair += 2) {
      const key = nodeAt(indexes[pair]!, start);
      const name = source.slice(key.start - offset, key.end - offset);
      const value = nodeAt(indexes[pair + 1]!, key.start);
      if (name !== '<<') pairs.set(name, Object.assign(value, { key, overrides: pairs.get(name) }));
      else if (events[indexes[pair + 1]!]!.type === EVENT_ID.SEQUENCE) merged.push(...value.children!().values());
      else merged.push(value);
    }
    for (const mapping of merged)
      for (const [name, value] of mapping.children?.() ?? []) if (!pairs.has(name)) pairs.set(name, value);
    return pairs;
  }

  return inside(-1).map((document) => nodeAt(document + 1, offset));
}

/** The node at a path, or as far along it as the text goes. */
export function descend(node: OutlineNode, ...path: (string | number)[]): OutlineNode {
  const child = path.length > 0 && node.children?.().get(String(path[0]));
  return child ? descend(child, ...path.slice(1)) : node;
}

/** What to underline for a node: its text, or else its key, or else what begins it. */
export function spanOf(node: OutlineNode): Span {
  if (node.end > node.start) return node;
  const [first] = node.key ? [] : (node.children?.().values() ?? []);
  return node.key ?? first?.key ?? first ?? node;
}
