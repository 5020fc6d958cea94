import { window } from 'vscode';
import { without } from '../../kubernetes/field-path.ts';
import { wellKnownTypes, type ResourceType } from '../../kubernetes/kinds.ts';
import { groupOf, refOf } from '../../kubernetes/object.ts';
import { objectsYaml } from '../../report/objects.ts';
import { listKinds, readObject } from '../../wait/browse.ts';
import { reading, type Target } from './target.ts';

/** The row's object or, for a cause, the one that it befell. */
export async function showYaml({ wait, ref: own, cause, read, shelf }: Target): Promise<void> {
  const ref = cause?.paths[0]?.at(-1) ?? own;
  const object = await reading(async () => {
    const isIt = (type: ResourceType) => type.kind === ref.kind && groupOf(type.apiVersion) === ref.group;
    const type = wellKnownTypes.find(isIt) ?? (await listKinds(wait.access, read)).find(isIt);
    return type && readObject(wait.access, type, type.namespaced ? ref.namespace : undefined, ref.name, read);
  });
  if (!object) throw new Error(`${refOf(ref.kind, ref.name)} no longer exists.`);
  const text = objectsYaml([without(object, ['metadata', 'managedFields']) as typeof object]);
  await window.showTextDocument(shelf.put(wait, ref, `${ref.name}.${ref.kind.toLowerCase()}.yaml`, text));
}
