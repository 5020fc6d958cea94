import type { ASTNode } from '@marcbachmann/cel-js';
import { isRecord } from '../../kubernetes/fields.ts';

type Path = string[];

const loops = ['all', 'exists', 'exists_one', 'filter', 'map'];

export const textIn = (node: ASTNode) => (node.op === 'value' && typeof node.args === 'string' ? node.args : undefined);

/** The paths of the fields that an expression reads. */
export function readsOf(root: ASTNode): Path[] {
  const reads: Path[] = [];

  /** The path that a node stands for, if it is a field. What else it reads is noted. */
  function pathOf(node: ASTNode, variables: Map<string, Path | undefined>): Path | undefined {
    const below = (parent: ASTNode, key = '*') => pathOf(parent, variables)?.concat(key);
    if (node.op === 'id') return variables.has(node.args) ? variables.get(node.args) : [node.args];
    if (node.op === '.' || node.op === '.?') return below(...node.args);
    if (node.op === '[]' || node.op === '[?]') {
      note(node.args[1], variables);
      return below(node.args[0], textIn(node.args[1]));
    }
    if (node.op === 'in' && textIn(node.args[0]) !== undefined) {
      const member = below(node.args[1], textIn(node.args[0]));
      if (member) reads.push(member);
      return undefined;
    }
    if (node.op === 'rcall' && loops.includes(node.args[0]) && node.args[2][0]?.op === 'id') {
      const [macro, list, [variable, ...body]] = node.args;
      const path = pathOf(list, variables);
      const before = reads.length;
      note(body, new Map(variables).set(String(variable.args), path?.concat('*')));
      if (macro === 'filter') return path;
      if (path && reads.length === before) reads.push(path);
      return undefined;
    }
    note(node.args, variables);
    return undefined;
  }

  function note(tree: unknown, variables: Map<string, Path | undefined>): void {
    if (Array.isArray(tree)) return tree.forEach((each) => note(each, variables));
    const path = isRecord(tree) && 'op' in tree ? pathOf(tree as unknown as ASTNode, variables) : undefined;
    if (path) reads.push(path);
  }

  note(root, new Map());
  return reads;
}
