// Usage: node scripts/run.mjs scripts/screenshot.mjs
// Takes the README's picture: the sample app in a real editor, under a monitor, with the side bar at its default width.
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
  viewport: { width: 1280, height: 660 },
  deviceScaleFactor: 1.5,
  settings: {
    'kubeready.notifications': 'off',
    'workbench.hover.delay': 60_000,
    'editor.occurrencesHighlight': 'off',
    'breadcrumbs.enabled': false,
    'editor.scrollBeyondLastLine': false,
    'editor.stickyScroll.enabled': false,
  },
});
const { page } = ui;

await ui.reset();
await ui.run('kubeready.monitor', { targets: [{ manifest: 'orders' }, { manifest: 'k8s' }] });
await ui.row('5 ready').waitFor();
await ui.row('fatal: DATABASE_URL').waitFor();
await ui
  .row(/^Secret not found/)
  .locator('.label-name')
  .click();
await ui
  .lens(/blocked/)
  .first()
  .waitFor();
await ui
  .row(/^2 Pods/)
  .locator('.monaco-tl-twistie')
  .click();
await ui.row('5 ready').click();
await ui.row('service/web').waitFor();
await ui.run('workbench.action.focusActiveEditorGroup');
await page.locator('.editor-instance .squiggly-error').waitFor();
await ui.run('editor.action.quickFix');
await page
  .locator('.action-widget')
  .getByText(/in all 2 places/)
  .waitFor();
await page.mouse.move(200, 580);
// The title bar holds the browser's menu and says that the extension is under development.
const { y } = await page.locator('.part.activitybar').boundingBox();
await page.screenshot({
  path: join(projectRoot, 'docs/screenshot.png'),
  clip: { x: 0, y, width: 1280, height: 660 - y },
});
await Promise.all([ui.stop(), cluster.stop()]);
