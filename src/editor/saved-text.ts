import { parseSaved, savedFileName } from '../definition/saved.ts';
import type { Definition } from '../definition/schema.ts';
import { InputError } from '../input/error.ts';

/** The text of a `kubeready.yaml` with one more wait, and its comments kept. A text that does not parse is refused. */
export async function withSavedWait(source: string, name: string, definition: Definition): Promise<string> {
  parseSaved(source, '.');
  const { parseDocument, isMap } = await import('yaml');
  const document = parseDocument(source);
  if (document.errors.length > 0) throw new InputError(`Cannot add to ${savedFileName} without rewriting it.`);
  if (!isMap(document.contents)) document.contents = document.createNode({ version: 1 }) as never;
  const waits = document.get('waits', true);
  if (!isMap(waits)) {
    const { comment, commentBefore } = (waits ?? {}) as { comment?: string; commentBefore?: string };
    document.set('waits', Object.assign(document.createNode({}), { commentBefore: commentBefore ?? comment }));
  } else if (waits.items.length === 0) waits.flow = false;
  document.setIn(['waits', name], document.createNode(definition));
  return document.toString({ lineWidth: 0 });
}
