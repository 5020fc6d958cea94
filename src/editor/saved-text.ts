import { parseSaved, savedFileName } from '../definition/saved.ts';
import type { Definition } from '../definition/schema.ts';
import { InputError } from '../input/error.ts';

/** The text of a `kubeready.yaml` with one more wait, and its comments kept. A text that does not parse is refused. */
export async function withSavedWait(source: string, name: string, definition: Definition): Promise<string> {
  parseSaved(source, '.');
  const { parseDocument, isMap, stringify } = await import('yaml');
  const document = parseDocument(source);
  if (document.errors.length > 0) throw new InputError(`Cannot add to ${savedFileName} without rewriting it.`);
  const waits = document.get('waits', true) as { comment?: string; commentBefore?: string } | undefined;
  const heading = /^waits:.*/m.exec(source);
  if (heading && isMap(waits) && !waits.flow) {
    // In the usual layout it can go in as text, so that no other line changes.
    const [end, first] = [heading.index + heading[0].length, waits.range![0]];
    const indent = ' '.repeat(first - source.lastIndexOf('\n', first) - 1);
    const entry = stringify({ [name]: definition }, { lineWidth: 0 }).trimEnd();
    return `${source.slice(0, end)}\n${entry.replace(/^/gm, indent)}${source.slice(end)}`;
  }
  if (!isMap(document.contents)) document.contents = document.createNode({ version: 1 }) as never;
  if (!isMap(waits)) {
    const { comment, commentBefore = comment } = waits ?? {};
    document.set('waits', Object.assign(document.createNode({}), { commentBefore }));
  }
  document.setIn(['waits', name], document.createNode(definition));
  return document.toString({ lineWidth: 0 });
}
