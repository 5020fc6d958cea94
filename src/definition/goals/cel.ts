import type { ASTNode, Environment, ParseError } from '@marcbachmann/cel-js';
import { InputError } from '../../input/error.ts';
import { limits } from '../../input/limits.ts';
import { isRecord, record } from '../../kubernetes/fields.ts';
import type { Expression } from '../../readiness/goal.ts';
import { messageOf } from '../../text/words.ts';
import { readsOf, textIn } from './cel-reads.ts';

type Call = Extract<ASTNode, { op: 'rcall' }>;

const missingField = /^(no_such_key|unknown_variable|index_out_of_bounds|invalid_comprehension_range)$/;

/** JSON has one type of number, and CEL two. */
function withIntegers(value: unknown): unknown {
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value) : value;
  if (Array.isArray(value)) return value.map(withIntegers);
  if (!isRecord(value)) return value;
  const copy = Object.create(null) as Record<string, unknown>;
  for (const key in value) if (value[key] !== undefined) copy[key] = withIntegers(value[key]);
  return copy;
}

function nodesOf(tree: unknown): ASTNode[] {
  if (Array.isArray(tree)) return tree.flatMap(nodesOf);
  return isRecord(tree) && 'op' in tree ? [tree as unknown as ASTNode, ...nodesOf(tree.args)] : [];
}

/** Sends `matches()` to RE2, as CEL asks. The library's own backtracks, and can take minutes. */
async function useLinearMatches(environment: Environment, calls: Call[]) {
  const { RE2JS } = await import('re2js');
  const compiled = new Map<string, ReturnType<typeof RE2JS.compile>>();
  for (const { args } of calls) {
    const [pattern] = args[2];
    if (pattern?.op === 'value' && typeof pattern.args === 'string') {
      try {
        compiled.set(pattern.args, RE2JS.compile(pattern.args));
      } catch (error) {
        throw Object.assign(error as Error, { range: pattern.range });
      }
    }
    args[0] = 'matchesRE2';
  }
  environment.registerFunction('string.matchesRE2(string): bool', (value: string, pattern: string) =>
    (compiled.get(pattern) ?? RE2JS.compile(pattern)).matcher(value).find(),
  );
}

/** Whether calls nest, are many, or feed each other with something larger than they were given. */
function mayRunLong(calls: Call[]): boolean {
  const nests = calls.some(({ args }) => nodesOf(args[2]).some(({ op }) => op === 'rcall'));
  const grows = calls.length > 1 && calls.some(({ args }) => /^(map|join|split|bind)$/.test(args[0]));
  return nests || grows || calls.length > 4;
}

/** Runs a function that loops can make arbitrarily slow, and stops it at the limit. */
async function timeLimited(): Promise<(work: () => unknown) => unknown> {
  const { Script, createContext } = await import('node:vm');
  const [script, context] = [new Script('work()'), createContext()];
  return (work) => script.runInContext(Object.assign(context, { work }), { timeout: limits.expressionMs }) as unknown;
}

async function compile(source: string) {
  const { Environment } = await import('@marcbachmann/cel-js');
  const environment = new Environment({
    unlistedVariablesAreDyn: true,
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
    limits: { maxDepth: limits.nesting },
  });
  const program = environment.parse(source);
  const nodes = nodesOf(program.ast);
  const calls = nodes.filter((node) => node.op === 'rcall');
  const matches = calls.filter(({ args }) => args[0] === 'matches');
  if (matches.length > 0) await useLinearMatches(environment, matches);
  const { error, type } = program.check();
  if (error) throw error;
  if (type !== 'bool' && type !== 'dyn') throw new Error(`it gives ${type}, not true or false`);

  const variables = [...new Set(nodes.flatMap((node) => (node.op === 'id' ? [node.args] : [])))];
  // The guard starts a thread for each object, so it is spared where the work cannot outgrow the object.
  const run = mayRunLong(calls) ? await timeLimited() : (work: () => unknown) => work();
  const evaluate = (object: Record<string, unknown>) => {
    const known = variables.filter((name) => Object.hasOwn(object, name));
    return run(() => program(Object.fromEntries(known.map((name) => [name, withIntegers(object[name])]))));
  };
  return { evaluate, reads: readsOf(program.ast), literals: nodes.flatMap((node) => textIn(node) ?? []) };
}

export async function celGoal(source: string): Promise<Omit<Expression, 'type' | 'text'>> {
  const { evaluate, reads, literals } = await compile(source).catch((error: Partial<ParseError>) => {
    const problem = (error.summary ?? messageOf(error)).replaceAll('matchesRE2', 'matches');
    throw new InputError(`Bad CEL expression at position ${(error.range?.start ?? 0) + 1}: ${problem}.`);
  });
  const test: Expression['test'] = (object) => {
    try {
      const value = evaluate(object);
      return typeof value === 'boolean'
        ? { met: value, detail: `is ${value}` }
        : { met: false, unanswerable: true, detail: 'gives neither true nor false' };
    } catch (error) {
      const { code, summary = messageOf(error) } = record(error) as { code?: string; summary?: string };
      if (code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') {
        throw new InputError(`A CEL expression took longer than the limit of ${limits.expressionMs} ms on one object.`);
      }
      if (missingField.test(code ?? '')) return { met: false, detail: `is false: a field is missing (${summary})` };
      return { met: false, unanswerable: true, detail: `cannot be evaluated: ${summary}` };
    }
  };
  return { test, reads, literals };
}
