import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { workspace } from 'vscode';
import type { AccessOptions } from '../cluster/access/access.ts';
import { parseDuration } from '../definition/duration.ts';
import { InputError } from '../input/error.ts';
import { text, texts } from '../kubernetes/fields.ts';
import { messageOf } from '../text/words.ts';

const own = (key: string) => workspace.getConfiguration('kubeready').get(key);

/** Bad input that the user can mend in one of our settings. */
export class SettingError extends InputError {
  readonly setting: string;

  constructor(key: 'kubeconfig' | 'timeout', message: string) {
    super(message);
    this.setting = `kubeready.${key}`;
  }
}

/** Calls `read`, and lays what it throws at a setting's door. */
export function fromSetting<T>(key: 'kubeconfig' | 'timeout', read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new SettingError(key, messageOf(error));
  }
}

export function defaultTimeout(): string | undefined {
  const timeout = text(own('timeout'));
  if (timeout) fromSetting('timeout', () => parseDuration(timeout, 'the setting kubeready.timeout'));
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
  const usesProxy = http('proxySupport') !== 'off';
  return {
    // Never from the workspace's folder, where anyone could have put a file of that name.
    kubeconfig: kubeconfig ? resolve(homedir(), kubeconfig.replace(/^~[\\/]/, '')) : undefined,
    proxy: usesProxy ? { url: text(http('proxy')) || undefined, noProxy: texts(http('noProxy')) } : undefined,
  };
}
