// A template is no YAML until it is rendered, but its indentation still tells which field each line writes.
import type { Keys, Span } from '../../input/location.ts';
import { valueAt } from '../../kubernetes/field-path.ts';
import { isRecord, record, text } from '../../kubernetes/fields.ts';
import { hasInOrder } from '../likeness.ts';

/** A key or a list item of a template. */
export interface TemplateNode {
  /** `-` for a list item. */
  key: string;
  /** Its value, or its key if that stands alone. */
  span: Span;
  /** The plain text of its value, cut at each action. Empty if it has no value on its line. */
  literals: string[];
  /** The actions in its value, and those on lines of their own beneath it. */
  actions: string[];
  /** The `with` and `range` actions around it, which say what a dot means. */
  scopes: string[];
  children: TemplateNode[];
}

const action = /\{\{[^]*?(?:\}\}|(?![^]))/g;
/** Stands for each character of an action, so that offsets hold and no colon or line end in it counts. */
const mask = '\uE000';
const masked = /\uE000+/;
const keyAndValue = /^(["']?)([^\s#"'][^"']*?)\1:(?:\s+|$)/;

const nodeFor = (key: string, span: Span, scopes: string[]): TemplateNode => ({
  key,
  span,
  literals: [],
  actions: [],
  scopes: [...scopes],
  children: [],
});

/** The documents of a template. Each branch of an `if` is there, so a key may stand twice. */
export function parseTemplate(source: string): TemplateNode[] {
  const documents = [nodeFor('', { start: 0, end: 0 }, [])];
  let open = [{ node: documents[0]!, column: -1 }];
  const scopes: string[] = [];

  function add(key: string, column: number, span: Span): TemplateNode {
    // The dashes of a list may stand in line with its key.
    const isInside = ({ node, column: own }: (typeof open)[number]) =>
      own < column || (own === column && key === '-' && node.key !== '-');
    while (!isInside(open.at(-1)!)) open.pop();
    const node = nodeFor(key, span, scopes.filter(Boolean));
    open.at(-1)!.node.children.push(node);
    open.push({ node, column });
    return node;
  }

  function takeActions(actions: string[]): void {
    for (const each of actions) {
      const word = /^\{\{-?\s*(\w*)/.exec(each)![1];
      if (word === 'end') scopes.pop();
      else if (word === 'with' || word === 'range') scopes.push(each);
      else if (word === 'if' || word === 'define' || word === 'block') scopes.push('');
    }
  }

  const plain = source.replace(action, (found) => mask.repeat(found.length));
  for (const { 0: line, index } of plain.matchAll(/[^\r\n]+/g)) {
    const actions = source.slice(index, index + line.length).match(action) ?? [];
    const isOnlyActions = /^[\s\uE000]*$/.test(line);
    if (isOnlyActions) {
      // What is written here belongs to the last key that is indented less than it will be.
      const output = actions.filter((each) => !/^\{\{-?\s*(if|else|end|with|range|\/\*)/.test(each));
      const indent = Number(/indent (\d+)/.exec(output.join())?.[1] ?? line.search(/\S/));
      const parent = open.findLast(({ node, column }) => column < indent || (column === indent && isEmpty(node)));
      if (output.length > 0) parent?.node.actions.push(...output, ...scopes.filter(Boolean));
    } else if (line.startsWith('---')) {
      documents.push(nodeFor('', { start: index, end: index }, []));
      open = [{ node: documents.at(-1)!, column: -1 }];
    } else if (!/^\s*#/.test(line)) {
      let column = line.search(/\S/);
      let node: TemplateNode | undefined;
      for (let dash; (dash = /^-(\s+|$)/.exec(line.slice(column))); column += dash[0].length)
        node = add('-', column, { start: index + column, end: index + column + 1 });
      const pair = /^[[{]/.test(line.slice(column)) ? null : keyAndValue.exec(line.slice(column));
      if (pair)
        node = add(pair[2]!, column, { start: index + column, end: index + column + pair[0].trimEnd().length - 1 });
      const start = column + (pair?.[0].length ?? 0);
      const written = line
        .slice(start)
        .replace(/(^|\s)#.*$/, '')
        .trimEnd();
      const quote = /^(["']).*\1$/.test(written) ? 1 : 0;
      const value = written.slice(quote, written.length - quote);
      if (node && value) {
        node.span = { start: index + start + quote, end: index + start + quote + value.length };
        node.literals = value.split(masked);
      }
      (node ?? open.at(-1)!.node).actions.push(...actions);
    }
    takeActions(actions);
  }
  return documents.filter(({ children }) => children.length > 0);
}

const isEmpty = ({ literals, children }: TemplateNode) => literals.length === 0 && children.length === 0;

/** How well a node fits what was rendered: each value that it spells out counts for or against it. */
export function fit(node: TemplateNode, rendered: unknown): number {
  if (typeof rendered !== 'object') {
    if (node.literals.length === 0 || /^[|>]/.test(node.literals[0]!)) return 0;
    if (!hasInOrder(text(rendered), node.literals)) return -4;
    return node.literals.length === 1 ? 3 : node.literals.join('') ? 2 : 1;
  }
  if (!isRecord(rendered)) return 0;
  const keys = new Set(node.children.map(({ key }) => key).filter((key) => Object.hasOwn(rendered, key)));
  return [...keys].reduce((sum, key) => {
    const best = Math.max(
      ...node.children.filter((child) => child.key === key).map((child) => fit(child, rendered[key])),
    );
    return sum + 1 + best * (key === 'name' || key === 'kind' ? 10 : 1);
  }, 0);
}

export function bestFitting(nodes: TemplateNode[], rendered: unknown, position = 0): TemplateNode | undefined {
  const scores = nodes.map((node, index) => fit(node, rendered) + (index === position ? 0.5 : 0));
  return nodes[scores.indexOf(Math.max(...scores))];
}

/** The node that writes a field, or the nearest above it, and the keys that are left from there. */
export function nodeOf(document: TemplateNode, object: unknown, keys: Keys): { node: TemplateNode; rest: Keys } {
  let node = document;
  for (const [depth, key] of keys.entries()) {
    const rendered = valueAt(object, keys.slice(0, depth + 1));
    const isItem = typeof key === 'number';
    const named = node.children.filter((child) => child.key === (isItem ? '-' : key));
    const templated = node.children.filter(
      (child) => masked.test(child.key) && hasInOrder(String(key), child.key.split(masked)),
    );
    const child = bestFitting(named.length > 0 || isItem ? named : templated, rendered, isItem ? key : 0);
    // An item that fits badly is not the one: an action beside it wrote this.
    const name = record(rendered).name;
    const isOther =
      isItem &&
      child &&
      (name === undefined
        ? fit(child, rendered) < 0
        : child.children.some((own) => own.key === 'name' && fit(own, name) < 0));
    if (!child || isOther) return { node, rest: keys.slice(depth) };
    node = child;
  }
  return { node, rest: [] };
}

/** The bodies of a file's named templates. */
export function definitionsIn(source: string): [string, string][] {
  const starts = [...source.matchAll(/\{\{-?\s*define\s+"([^"]+)"/g)];
  return starts.map(({ 1: name, index }, position) => [name!, source.slice(index, starts[position + 1]?.index)]);
}
