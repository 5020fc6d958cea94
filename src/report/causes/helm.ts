import type { HelmFinding } from '../../readiness/helm.ts';
import type { Words } from './words.ts';

export function describeHelm({ type, quote }: HelmFinding): Words {
  const message = type === 'ReleasePending' ? 'Helm is still at work, or was interrupted' : quote;
  return { reason: type, title: message, message };
}
