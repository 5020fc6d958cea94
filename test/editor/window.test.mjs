// A window takes many seconds to open, so the features share one. Each has its tests in window/.
import { editors } from './support/editors.mjs';
import { sharedWindow } from './support/shared-window.mjs';
import connections from './window/connections.mjs';
import keeping from './window/keeping.mjs';
import manifests from './window/manifests.mjs';
import neighbours from './window/neighbours.mjs';
import safety from './window/safety.mjs';
import waiting from './window/waiting.mjs';

for (const [editor, version] of editors) {
  describe(`a window of ${editor}`, function () {
    // The workbench moves the focus and redraws rows in its own time, and on a busy machine that can swallow a click.
    this.retries(1);
    const scene = sharedWindow(version);
    for (const [name, tests] of Object.entries({ waiting, manifests, connections, safety, neighbours, keeping })) {
      describe(name, () => tests(scene));
    }
  });
}
