// Measurements that run inside the extension host. Each is sent there as text, so none can use anything around it.

export async function activate({ extensions }) {
  const extension = extensions.getExtension('kubeready.kubeready');
  if (extension.isActive) throw new Error('The extension was activated too early.');
  const began = performance.now();
  await extension.activate();
  return performance.now() - began;
}

export async function timeWaits({ commands }, definition, count) {
  const times = [];
  while (times.length < count) {
    const began = performance.now();
    const { outcome } = await commands.executeCommand('kubeready.wait', definition);
    times.push(performance.now() - began);
    if (outcome !== 'ready') throw new Error(`The outcome was ${outcome}.`);
    // The window redraws after each wait, and a person does not start the next within that time.
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
  return times;
}

/** Each round edits the file first, since its lenses are otherwise served from memory. */
export async function timeLenses({ commands, Position, Uri, workspace, WorkspaceEdit }, path, count) {
  const { uri } = await workspace.openTextDocument(Uri.file(path));
  const times = [];
  while (times.length < count) {
    const edit = new WorkspaceEdit();
    edit.insert(uri, new Position(0, 0), '#\n');
    await workspace.applyEdit(edit);
    const began = performance.now();
    const lenses = await commands.executeCommand('vscode.executeCodeLensProvider', uri);
    times.push(performance.now() - began);
    if (lenses.length === 0) throw new Error('There are no lenses.');
  }
  return times;
}

export function watchEventLoop() {
  (globalThis.loopDelay = require('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 })).enable();
}

export function longestBlock() {
  globalThis.loopDelay.disable();
  return globalThis.loopDelay.max / 1e6;
}

export function liveHeap() {
  require('node:v8').setFlagsFromString('--expose-gc');
  require('node:vm').runInNewContext('gc')();
  return process.memoryUsage().heapUsed;
}
