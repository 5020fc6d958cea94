import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { workspace } from 'vscode';
import type { AccessOptions } from '../cluster/access/access.ts';
import { parseDuration } from '../definition/duration.ts';
import { text, texts } from '../kubernetes/fields.ts';

const own = (key: string) => workspace.getConfiguration('kubeready').get(key);

export function defaultTimeout(): string | undefined {
  const timeout = text(own('timeout'));
  if (timeout) parseDuration(timeout, 'the setting kubeready.timeout');
  return timeout || undefined;
}

export const showsCodeLens = () => own('codeLens') !== false;

export function notifies(news: 'good' | 'bad'): boolean {
  const level = own('notifications');
  return level !== 'off' && (news === 'bad' || level !== 'problems');
}

/** A proxy sees where we connect, so a workspace that is not trusted cannot choose one. */
function http(key: string): unknown {
  const settings = workspace.getConfiguration('http');
  return workspace.isTrusted ? settings.get(key) : settings.inspect(key)?.globalValue;
}

export function accessSettings(): AccessOptions & { kubeconfig?: string } {
  const kubeconfig = text(own('kubeconfig'));
  return {
    // Never from the workspace's folder, where anyone could have put a file of that name.
    kubeconfig: kubeconfig ? resolve(homedir(), kubeconfig.replace(/^~[\\/]/, '')) : undefined,
    proxy: { url: text(http('proxy')) || undefined, noProxy: texts(http('noProxy')) },
  };
}
