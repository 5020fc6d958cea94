import { EVENT_ID, type Event } from 'js-yaml';

/** A place in a file. Lines and columns count from 1, and `endColumn` is just past the last character. */
export interface Location {
  /** Absolute. */
  path: string;
  /** The path as the user would write it. */
  file: string;
  line: number;
  column: number;
  endColumn: number;
}

/** Where a YAML value stands in its text. */
export interface OutlineNode {
  start: number;
  end: number;
  /** By key, or by index in a list. Worked out when asked for, since few of a large file's nodes ever are. */
  children?: () => Map<string, OutlineNode>;
}

/** One node for each document. */
export function outline(events: readonly Event[], source: string): OutlineNode[] {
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

  /** An empty value and an alias have no text of their own, and stand at `otherwise`. */
  function nodeAt(index: number, otherwise: number): OutlineNode {
    const event = events[index]!;
    if (event.type === EVENT_ID.SCALAR && event.valueStart >= 0)
      return { start: event.valueStart, end: event.valueEnd };
    if (event.type !== EVENT_ID.MAPPING && event.type !== EVENT_ID.SEQUENCE)
      return { start: otherwise, end: otherwise };
    const { start, type } = event;
    let children: Map<string, OutlineNode> | undefined;
    return {
      start,
      end: start,
      children: () => (children ??= childrenOf(inside(index), type === EVENT_ID.MAPPING, start)),
    };
  }

  function childrenOf(indexes: number[], isMapping: boolean, start: number): Map<string, OutlineNode> {
    if (!isMapping) return new Map(indexes.map((index, position) => [String(position), nodeAt(index, start)]));
    const children = new Map<string, OutlineNode>();
    for (let pair = 0; pair < indexes.length; pair += 2) {
      const key = nodeAt(indexes[pair]!, start);
      children.set(source.slice(key.start, key.end), nodeAt(indexes[pair + 1]!, key.start));
    }
    return children;
  }

  return inside(-1).map((document) => nodeAt(document + 1, 0));
}

/** The node at a path, or as far along it as the text goes: what an alias brings in stands elsewhere. */
export function descend(node: OutlineNode, ...path: (string | number)[]): OutlineNode {
  const child = path.length > 0 && node.children?.().get(String(path[0]));
  return child ? descend(child, ...path.slice(1)) : node;
}

/** A field, by its key and its text. `parent` is the key above it, where its own is too common to tell. */
export interface Field {
  key: string;
  value: string;
  parent?: string;
}

export function findField(node: OutlineNode, source: string, field: Field, ownKey = ''): OutlineNode | undefined {
  for (const [key, child] of node.children?.() ?? []) {
    const isIt =
      key === field.key && (field.parent ?? ownKey) === ownKey && source.slice(child.start, child.end) === field.value;
    const found = isIt ? child : findField(child, source, field, key);
    if (found) return found;
  }
  return undefined;
}

export function locator(source: string, path: string, file: string): (node: OutlineNode) => Location {
  const starts = [0, ...Array.from(source.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
  return ({ start, end }) => {
    let [line, high] = [0, starts.length - 1];
    while (line < high) {
      const middle = Math.ceil((line + high) / 2);
      if (starts[middle]! <= start) line = middle;
      else high = middle - 1;
    }
    const column = start - starts[line]! + 1;
    return { path, file, line: line + 1, column, endColumn: column + end - start };
  };
}
