// Which editors and which files of tests a run takes. An editor is slow to start, so these narrow it before it does:
//   KUBEREADY_EDITOR=oldest|current   KUBEREADY_FILES=picker,tasks   KUBEREADY_GREP=TEXT
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { oldestEditor } from '../../sandbox/editor.mjs';

const { KUBEREADY_EDITOR, KUBEREADY_FILES, KUBEREADY_GREP } = process.env;

const editors = {
  oldest: { name: 'VS Code 1.99', version: oldestEditor },
  current: { name: 'the current editor' },
};

/** The name and the `version` option of each editor to run in. */
export const chosenEditors = (...usual) => (KUBEREADY_EDITOR ? [KUBEREADY_EDITOR] : usual).map((key) => editors[key]);

/** The files of tests in a folder of test/editor. */
export function chosenFiles(folder) {
  const path = join(import.meta.dirname, '..', folder);
  return readdirSync(path)
    .filter((file) => file.endsWith('.mjs') && file !== 'scene.mjs')
    .map((file) => ({ name: basename(file, '.mjs'), path: join(path, file) }))
    .filter(({ name }) => !KUBEREADY_FILES || KUBEREADY_FILES.split(',').includes(name));
}

/** For the tests in an extension host, which this process's --grep cannot see. */
export const hostGrep = KUBEREADY_GREP;
