// Usage: node scripts/run.mjs scripts/screenshot.mjs
// Takes the README's picture: the sample app in a real editor, after a wait that its stuck part has outlasted.
import { join } from 'node:path';
import { openWorkbench } from '../test/editor/support/workbench.mjs';
import { startCluster } from '../test/sandbox/cluster.mjs';
import { projectRoot } from '../test/sandbox/editor.mjs';
import { deploySampleApp, sampleNamespace } from '../test/sandbox/sample-app.mjs';

const cluster = await startCluster({ controllers: true });
const folder = await deploySampleApp(cluster);
const ui = await openWorkbench({
  folder,
  env: { ...cluster.env, KUBECONFIG: cluster.writeKubeconfig({ namespace: sampleNamespace }) },
  viewport: { width: 1280, height: 720 },
  deviceScaleFactor: 1.5,
  settings: {
    'kubeready.notifications': 'off',
    'workbench.hover.delay': 60_000,
    'editor.occurrencesHighlight': 'off',
    'breadcrumbs.enabled': false,
    'editor.stickyScroll.enabled': false,
  },
});
const { page } = ui;

await ui.reset();
await ui.open('k8s/api.yaml');
async function drag(from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 5 });
  await page.mouse.up();
}
const sidebar = await page.locator('.part.sidebar').boundingBox();
await drag([sidebar.x + sidebar.width, 400], [510, 400]);
await ui.run('workbench.action.output.toggleOutput');
await drag([900, (await page.locator('.part.panel').boundingBox()).y], [900, 355]);

await ui.run('kubeready.wait', { targets: [{ manifest: 'k8s' }], timeout: '20s' });
await ui.row(/Timed out/).waitFor();
await ui.lens('Wait until ready').waitFor();
await ui.row('4 ready').click();
await ui.row('service/web').waitFor();
await page.locator('.editor-instance .squiggly-error').waitFor();
await ui.run('workbench.action.focusActiveEditorGroup');
await page.mouse.move(250, 600);
// The title bar holds the browser's menu and says that the extension is under development.
const { y } = await page.locator('.part.activitybar').boundingBox();
await page.screenshot({
  path: join(projectRoot, 'docs/screenshot.png'),
  clip: { x: 0, y, width: 1280, height: 720 - y },
});
await Promise.all([ui.stop(), cluster.stop()]);
