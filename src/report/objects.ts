import { dump } from 'js-yaml';
import type { KubeObject } from '../kubernetes/object.ts';

/** Objects as YAML documents. The dumper escapes every control character. */
export const objectsYaml = (objects: readonly KubeObject[]) =>
  objects.map((object) => dump(object, { noRefs: true, skipInvalid: true, lineWidth: -1 })).join('---\n');
