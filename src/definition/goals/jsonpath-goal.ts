import { InputError } from '../../input/error.ts';
import { text } from '../../kubernetes/fields.ts';
import type { Expression } from '../../readiness/goal.ts';
import { shortened } from '../../text/words.ts';
import { compileJsonPath } from './jsonpath.ts';

const isPresent = (value: unknown) => value !== null && value !== '' && !(Array.isArray(value) && value.length === 0);

const braced = /^['"]?\{((?:[^{}"']|"[^"]*"|'[^']*')*)\}['"]?(?:=(.*))?$/s;
const bare = /^((?:[^{}=[]|\[[^\]]*\])*)(?:=(.*))?$/s;

/** Compiles `{EXPR}[=VALUE]`. As in kubectl, the braces may be left out. */
export function jsonPathGoal(source: string): Omit<Expression, 'type' | 'text'> {
  const [, path, written] = braced.exec(source) ?? bare.exec(source) ?? [];
  if (path === undefined) {
    const position = source.startsWith('{') ? source.indexOf('}') + 1 || source.length : source.search(/[{}[]/);
    throw new InputError(
      `Bad JSONPath at position ${position + 1}: write {.path} or {.path}=VALUE, and close every brace, bracket and quote.`,
    );
  }
  const { select, reads, literals } = compileJsonPath(path);
  const wanted = written?.replace(/^['"]|['"]$/g, '').trim();
  if (wanted === '' || wanted?.startsWith('='))
    throw new InputError(`Bad JSONPath goal on {${path}}: one "=" and a value must follow, or nothing.`);

  const test: Expression['test'] = (object) => {
    const found = select(object).filter(isPresent);
    if (found.length === 0) return { met: false, detail: 'is not met: the field is not present' };
    if (wanted === undefined) return { met: true, detail: 'is met' };
    if (found.length > 1 || typeof found[0] === 'object') {
      const what = found.length > 1 ? `${found.length} values` : 'a list or a map';
      return {
        met: false,
        unanswerable: true,
        detail: `selects ${what}, and only one plain value can be compared; try cel=`,
      };
    }
    const value = text(found[0]).trim();
    return { met: value === wanted, detail: `is not met: the value is "${shortened(value, 200)}"` };
  };
  return { test, reads, literals };
}
