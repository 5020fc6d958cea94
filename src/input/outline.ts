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
  /** By key, or by index in a list. */
  children?: Map<string, OutlineNode>;
}

/** One node for each document. */
export function outline(events: readonly Event[], source: string): OutlineNode[] {
  let next = 0;
  let offset = 0;
  const hasMore = () => events[next]!.type !== EVENT_ID.POP || void next++;
  function read(): OutlineNode {
    const event = events[next++]!;
    if (event.type === EVENT_ID.SCALAR && event.valueStart >= 0)
      return { start: (offset = event.valueStart), end: event.valueEnd };
    if (event.type !== EVENT_ID.MAPPING && event.type !== EVENT_ID.SEQUENCE) return { start: offset, end: offset };
    const children = new Map<string, OutlineNode>();
    while (hasMore()) {
      const key = event.type === EVENT_ID.MAPPING && read();
      children.set(key ? source.slice(key.start, key.end) : String(children.size), read());
    }
    return { start: event.start, end: event.start, children };
  }
  const documents: OutlineNode[] = [];
  while (next++ < events.length) {
    let root = { start: offset, end: offset };
    while (hasMore()) root = read();
    documents.push(root);
  }
  return documents;
}

/** The node at a path, or as far along it as the text goes: what an alias brings in stands elsewhere. */
export function descend(node: OutlineNode, ...path: (string | number)[]): OutlineNode {
  const child = path.length > 0 && node.children?.get(String(path[0]));
  return child ? descend(child, ...path.slice(1)) : node;
}

/** A field, by its key and its text. `parent` is the key above it, where its own is too common to tell. */
export interface Field {
  key: string;
  value: string;
  parent?: string;
}

export function findField(node: OutlineNode, source: string, field: Field, ownKey = ''): OutlineNode | undefined {
  for (const [key, child] of node.children ?? []) {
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
