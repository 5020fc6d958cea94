import { Disposable, env, Uri, window } from 'vscode';
import { inert } from '../inert.ts';
import type { Waits } from '../waits/waits.ts';

/** A plugin writes its prompt in pieces, which belong in one notification. */
const gatherMs = 300;

async function show(prompt: string): Promise<void> {
  const address = /https?:\/\/[^\s"'<>]*[^\s"'<>.,)]/.exec(prompt)?.[0];
  const buttons = address ? ['Open in Browser'] : [];
  // A warning stays on screen while the user is away in the browser, and may need a code from it.
  const choice = await window.showWarningMessage(inert(`Login: ${prompt}`), ...buttons);
  if (choice && address) await env.openExternal(Uri.parse(address));
}

/** Shows what a login plugin says, whatever the setting for notifications: the login may depend on it. */
export function showLoginPrompts(waits: Waits): Disposable {
  let prompt = '';
  let timer: NodeJS.Timeout | undefined;
  const listener = waits.onPrompt((text) => {
    prompt += text;
    timer ??= setTimeout(() => {
      if (prompt.trim()) void show(prompt.trim());
      [prompt, timer] = ['', undefined];
    }, gatherMs);
  });
  return Disposable.from(listener, new Disposable(() => clearTimeout(timer)));
}
