import { Disposable, Uri, ViewColumn, window, type Webview, type WebviewPanel } from 'vscode';
import { timeline } from '../report/timeline.ts';
import { inert } from './inert.ts';
import { waitCommand } from './waits/wait-command.ts';
import type { Wait } from './waits/wait.ts';
import type { Waits } from './waits/waits.ts';

const redrawMs = 1_000;

const titleFor = ({ title }: Wait) => inert(`Timeline: ${title}`);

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

/** The tab of one wait's timeline. */
class TimelineTab {
  readonly panel: WebviewPanel;
  #wait: Wait;

  constructor(wait: Wait, media: Uri) {
    const options = { enableScripts: true, enableForms: false, enableFindWidget: true, localResourceRoots: [media] };
    this.#wait = wait;
    this.panel = window.createWebviewPanel('kubeready.timeline', titleFor(wait), ViewColumn.Active, options);
    // Bars grow with time, also when nothing happens.
    const ticker = setInterval(() => this.#wait.isRunning && this.draw(), redrawMs);
    this.panel.onDidDispose(() => clearInterval(ticker));
    // The page asks each time that it loads, which is each time that its tab comes to the front.
    this.panel.webview.onDidReceiveMessage(() => this.draw());
    this.panel.webview.html = page(this.panel.webview, media);
  }

  get wait(): Wait {
    return this.#wait;
  }

  follow(wait: Wait): void {
    this.#wait = wait;
    this.panel.title = titleFor(wait);
    this.draw();
  }

  draw(): void {
    if (this.panel.visible) void this.panel.webview.postMessage(timeline(this.#wait.run));
  }
}

export function registerTimeline(waits: Waits, extensionUri: Uri): Disposable[] {
  const tabs = new Set<TimelineTab>();
  const tabOf = (...among: readonly Wait[]) => [...tabs].find(({ wait }) => among.includes(wait));
  function show(wait: Wait): void {
    if (tabOf(wait)) return tabOf(wait)!.panel.reveal();
    const tab = new TimelineTab(wait, Uri.joinPath(extensionUri, 'media'));
    tabs.add(tab);
    tab.panel.onDidDispose(() => tabs.delete(tab));
  }
  return [
    waitCommand('showTimeline', waits, show),
    waits.onEvent((event) => {
      if (event.type === 'started') tabOf(...event.replaced)?.follow(event.wait);
      if (event.type === 'ended') tabOf(event.wait)?.draw();
    }),
    new Disposable(() => [...tabs].forEach(({ panel }) => void panel.dispose())),
  ];
}
