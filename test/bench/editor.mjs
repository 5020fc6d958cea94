import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { dump } from 'js-yaml';
import { openWorkbench } from '../editor/support/workbench.mjs';
import { reference } from '../sandbox/api.mjs';
import { projectRoot } from '../sandbox/editor.mjs';
import { startProxy } from '../sandbox/proxy.mjs';
import { until } from '../sandbox/until.mjs';
import { folderWith } from '../support/files.mjs';
import { pod, podStatus, workload } from '../support/objects.mjs';
import * as inHost from './editor-host.mjs';
import { median } from './measure.mjs';

const changesPerSecond = 100;
const manifestLines = 20_000;

const row = (name, value, unit = 'ms') => ({ name, value: Math.round(value * 10) / 10, unit });

/** Until the page shows `locator`. Playwright's own waiting backs off, which would add to the figure. */
async function timeUntil(locator, action) {
  const began = performance.now();
  await action();
  while ((await locator.count()) === 0) {
    if (performance.now() - began > 60_000) throw new Error(`Timed out waiting for ${locator}`);
    await sleep(10);
  }
  return performance.now() - began;
}

function longManifest() {
  const one = (index) => `${dump(JSON.parse(JSON.stringify(workload('Deployment', `app-${index}`))))}---\n`;
  return Array.from({ length: Math.ceil(manifestLines / (one(0).split('\n').length - 1)) }, (_, index) =>
    one(index),
  ).join('');
}

async function benchActivation(ui, proxy) {
  const times = [];
  while (times.length < 5) {
    await ui.reload();
    // So that the figure is not that of the editor's own start.
    await sleep(5000);
    times.push(await ui.host(inHost.activate));
  }
  await ui.reset();
  return [row('activation', median(times)), row('requests during activation', proxy.requests.length, 'requests')];
}

async function benchPickers(ui) {
  const { keyboard } = ui.page;
  const open = () => ui.host(({ commands }) => void commands.executeCommand('kubeready.wait'));
  const openOnKinds = () =>
    timeUntil(ui.choice('apiservices'), async () => {
      await open();
      await ui.asks('Pick what');
      await keyboard.insertText('apiserv');
    }).finally(() => keyboard.press('ControlOrMeta+A'));
  const kinds = await openOnKinds();
  const firstNames = [];
  while (firstNames.length < 5) {
    if (firstNames.length > 0) await openOnKinds();
    await keyboard.type('pods');
    await ui.page.locator('.quick-input-list .focused', { hasText: /^pods/ }).waitFor();
    firstNames.push(await timeUntil(ui.choice('Several by name'), () => keyboard.press('Enter')));
    await keyboard.press('Escape');
  }
  // A name from the last page.
  await openOnKinds();
  await keyboard.type('pods');
  const all = await timeUntil(ui.choice('pod-998'), async () => {
    await keyboard.press('Enter');
    await ui.asks('Pick a name');
    await keyboard.insertText('pod-99');
  });
  const key = await timeUntil(ui.choice('pod-989'), () => keyboard.press('Backspace').then(() => keyboard.type('8')));
  await keyboard.press('Escape');
  return [
    row('kind picker, with every kind', kinds),
    row('name picker, 5,000 names: usable, the first time', firstNames[0]),
    row('name picker, 5,000 names: usable, median of 5', median(firstNames)),
    row('name picker, 5,000 names: all there', all),
    row('name picker, 5,000 names: two keys', key),
  ];
}

async function benchLargeWait(ui, namespace) {
  const blocks = [];
  while (blocks.length < 3) {
    await ui.reset();
    await ui.host(inHost.watchEventLoop);
    await ui.start({ namespace, targets: [{ kind: 'pods', selector: 'app=load' }] });
    await ui.status(/Ready after/).waitFor();
    blocks.push(await ui.host(inHost.longestBlock));
  }
  await ui.reset();
  return row('wait on 5,000 Pods: longest event-loop block', median(blocks));
}

/** The extension, but activated by nothing except the benchmark, which times that. */
function dormantExtension() {
  const manifest = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));
  const folder = folderWith({ 'package.json': JSON.stringify({ ...manifest, activationEvents: [] }) });
  for (const part of ['dist', 'media']) cpSync(join(projectRoot, part), join(folder, part), { recursive: true });
  return folder;
}

/** Makes Pods unready and ready again at a steady pace. The function that it returns leaves them all ready. */
function churn(api, pods) {
  const pending = new Set();
  const lag = 20;
  let [sent, isStopped] = [0, false];
  const write = (target, status) => {
    const done = api.setStatus(target, status).finally(() => pending.delete(done));
    pending.add(done);
  };
  const began = performance.now();
  const running = (async () => {
    for (; !isStopped; await sleep(10)) {
      // Each step is two changes.
      for (; sent < ((performance.now() - began) * changesPerSecond) / 2000 && pending.size < lag; sent++) {
        write(pods[sent % pods.length], podStatus.unready());
        if (sent >= lag) write(pods[(sent - lag) % pods.length], podStatus.ready());
      }
    }
  })();
  return async () => {
    isStopped = true;
    await running;
    const rate = (2000 * sent) / (performance.now() - began);
    await Promise.all(pending);
    for (const touched of pods.slice(0, sent)) await api.setStatus(touched, touched.status);
    return rate;
  };
}

async function benchMonitor(ui, { api }, namespace, minutes) {
  const pods = await api.list(reference('v1', 'Pod', undefined, namespace), { labelSelector: 'app=load', limit: 500 });
  // A blocked Pod is the tree's first row, so it is on screen whatever else changes.
  const marker = await api.create(pod('marker', { namespace, labels: { app: 'load' }, status: podStatus.ready() }));
  await ui.host(inHost.watchEventLoop);
  await ui.run('kubeready.monitor', { namespace, targets: [{ kind: 'pods', selector: 'app=load' }] });
  await ui.row(/\d+\/\d+ · Monitoring/).waitFor();
  const loadBlock = await ui.host(inHost.longestBlock);

  const stop = churn(api, pods);
  await sleep(Math.min(30_000, minutes * 15_000));
  const heapBefore = await ui.host(inHost.liveHeap);
  await ui.host(inHost.watchEventLoop);
  const lags = [];
  for (const end = Date.now() + minutes * 60_000; Date.now() < end; await sleep(1000 + Math.random() * 250)) {
    const message = `round ${lags.length}.`;
    const shown = ui.page.locator('.sidebar .monaco-list-row', { hasText: message });
    lags.push(await timeUntil(shown, () => api.setStatus(marker, podStatus.unschedulable(message))));
  }
  const block = await ui.host(inHost.longestBlock);
  const heapGrowth = (await ui.host(inHost.liveHeap)) - heapBefore;

  // The row is being redrawn all the while.
  const button = await until(async () => {
    await ui.row(/Monitoring/).hover();
    return ui
      .row(/Monitoring/)
      .getByRole('button', { name: 'Cancel Wait' })
      .boundingBox();
  }, 'the Cancel button');
  const cancel = await timeUntil(ui.row(/Cancelled/), () => ui.page.mouse.click(button.x + 8, button.y + 8));
  const rate = await stop();
  await api.remove(marker, { force: true });
  const bar = ui.page.frameLocator('iframe.webview').frameLocator('#active-frame').getByRole('heading', { level: 1 });
  const timeline = await timeUntil(bar, () => ui.run('kubeready.showTimeline'));
  return [
    row('monitor of 5,000 Pods: changes made', rate, 'a second'),
    row('monitor: tree lag, median', median(lags)),
    row('monitor: tree lag, worst', Math.max(...lags)),
    row('monitor: longest event-loop block while loading', loadBlock),
    row('monitor: longest event-loop block under changes', block),
    row('monitor: cancel', cancel),
    row(`monitor: heap growth over ${minutes} min`, heapGrowth / 2 ** 20, 'MB'),
    row('timeline of 5,000 resources', timeline),
  ];
}

/** `namespace` holds 5,000 ready Pods labelled app=load, and is left so. `singlePod` names one ready Pod. */
export async function benchEditor(cluster, { namespace, singlePod, minutes }) {
  const folder = folderWith({ 'long.yaml': longManifest() });
  const proxy = await startProxy(cluster);
  const ui = await openWorkbench({
    folder,
    extensionPaths: [dormantExtension()],
    env: { ...cluster.env, KUBECONFIG: proxy.kubeconfig },
  });
  try {
    const rows = await benchActivation(ui, proxy);
    await ui.set('kubeready.kubeconfig', cluster.writeKubeconfig({ namespace }));
    const definition = { namespace: singlePod.namespace, targets: [`pod/${singlePod.name}`] };
    const [first, ...later] = await ui.host(inHost.timeWaits, definition, 16);
    rows.push(row('1 ready Pod, first wait', first), row('1 ready Pod, second wait onward', median(later)));
    rows.push(row('CodeLens on 20,000 lines', median(await ui.host(inHost.timeLenses, join(folder, 'long.yaml'), 5))));
    await ui.reset();
    rows.push(...(await benchPickers(ui)), await benchLargeWait(ui, namespace));
    rows.push(...(await benchMonitor(ui, cluster, namespace, minutes)));
    return rows;
  } finally {
    await Promise.all([ui.stop(), proxy.stop()]);
  }
}
