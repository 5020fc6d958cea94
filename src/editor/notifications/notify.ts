import { window } from 'vscode';
import { execute } from '../command.ts';
import { inert } from '../inert.ts';
import type { Wait } from '../waits/wait.ts';

const buttons = { showReport: 'Show Report', requery: 'Re-query', waitAgain: 'Wait Again' };

export type Severity = 'Information' | 'Warning' | 'Error';

/** Tells the user about a wait. Nothing waits for the answer, which may never come. */
export function notify(severity: Severity, wait: Wait, sentences: string[], actions: (keyof typeof buttons)[]): void {
  const text = sentences.filter(Boolean).join(' ');
  const message = inert(text.startsWith(`${wait.title} `) ? text : `${wait.title}: ${text}`);
  const items = actions.map((name) => ({ title: buttons[name], name }));
  void window[`show${severity}Message`](message, ...items).then((item) => item && execute(item.name, wait));
}
