// A window takes many seconds to open, so the features share one. Each has its tests in a file of window/.
import { pathToFileURL } from 'node:url';
import { chosenEditors, chosenFiles } from './support/selection.mjs';
import { sharedWindow } from './support/shared-window.mjs';

const features = await Promise.all(
  chosenFiles('window').map(async ({ name, path }) => ({ name, tests: (await import(pathToFileURL(path))).default })),
);

for (const editor of chosenEditors('current')) {
  describe(`a window of ${editor.name}`, () => {
    const scene = sharedWindow(editor.version);
    for (const { name, tests } of features) describe(name, () => tests(scene));
  });
}
