import { Disposable, Uri, ViewColumn, window, type Webview, type WebviewPanel } from 'vscode';
import { timeline } from '../report/timeline.ts';
import { inert } from './inert.ts';
import { waitCommand } from './waits/wait-command.ts';
import type { Wait } from './waits/wait.ts';
import type { Waits } from './waits/waits.ts';

const redrawMs = 1_000;

/** It holds no text of the wait's. That comes in messages, which the script sets as text and never as markup. */
function page(webview: Webview, media: Uri): string {
  const address = (file: string) => String(webview.asWebviewUri(Uri.joinPath(media, file)));
  const { cspSource } = webview;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${cspSource}; script-src ${cspSource}" />
    <title>Timeline</title>
    <link rel="stylesheet" href="${address('timeline.css')}" />
  </head>
  <body>
    <main></main>
    <script src="${address('timeline.js')}"></script>
  </body>
</html>`;
}

function openPanel(wait: Wait, media: Uri): WebviewPanel {
  const options = { enableScripts: true, enableForms: false, enableFindWidget: true, localResourceRoots: [media] };
  const panel = window.createWebviewPanel(
    'kubeready.timeline',
    inert(`Timeline: ${wait.title}`),
    ViewColumn.Active,
    options,
  );
  const draw = () => void (panel.visible && panel.webview.postMessage(timeline(wait.run)));
  // Bars grow with time, also when nothing happens.
  const ticker = setInterval(() => {
    draw();
    if (!wait.isRunning) clearInterval(ticker);
  }, redrawMs);
  panel.onDidDispose(() => clearInterval(ticker));
  // The page asks each time that it loads, which is each time that its tab comes to the front.
  panel.webview.onDidReceiveMessage(draw);
  panel.webview.html = page(panel.webview, media);
  return panel;
}

export function registerTimeline(waits: Waits, extensionUri: Uri): Disposable[] {
  const panels = new Map<Wait, WebviewPanel>();
  function show(wait: Wait): void {
    if (panels.has(wait)) return panels.get(wait)!.reveal();
    const panel = openPanel(wait, Uri.joinPath(extensionUri, 'media'));
    panels.set(wait, panel);
    panel.onDidDispose(() => panels.delete(wait));
  }
  return [
    waitCommand('showTimeline', waits, show),
    new Disposable(() => void Disposable.from(...panels.values()).dispose()),
  ];
}
