import { dump } from 'js-yaml';
import type { KubeObject } from '../kubernetes/object.ts';
import { escapeControls } from '../text/printable.ts';

/** Objects as YAML documents, with no raw control character in them. */
export const objectsYaml = (objects: readonly KubeObject[]) =>
  escapeControls(
    objects.map((object) => dump(object, { noRefs: true, skipInvalid: true, lineWidth: -1 })).join('---\n'),
  );
