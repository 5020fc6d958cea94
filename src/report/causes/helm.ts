import type { HelmFinding } from '../../readiness/helm.ts';
import type { Words } from './words.ts';

function wordsFor(finding: HelmFinding): Omit<Words, 'reason'> {
  switch (finding.type) {
    case 'ReleasePending':
      return finding.hook
        ? { title: `Hook running: ${finding.hook}`, message: `Helm is waiting for hook "${finding.hook}"` }
        : { title: 'Helm is at work', message: 'Helm is still at work, or was interrupted' };
    case 'ReleaseFailed':
      return {
        title: `Helm failed: ${finding.quote}`,
        message: finding.quote || 'Helm gives no reason',
        hint: 'A failed revision stays failed: upgrade again, or roll back.',
      };
    case 'ReleaseRolledBack': {
      const what = finding.from ? `revision ${finding.from}` : 'it';
      return { title: 'Rolled back', message: `${what} was rolled back during the wait (${finding.quote})` };
    }
    case 'ReleaseNotUpgraded':
      return {
        title: 'No new revision',
        message: `helm has succeeded, but the newest revision here is still ${finding.version}`,
        hint: 'Was it given another namespace or context, or --dry-run?',
      };
    case 'ReleaseUninstalled':
      return { title: 'Uninstalled', message: 'Helm is uninstalling it, or has done so' };
    case 'ReleaseMissing':
      return {
        title: `Release not found: ${finding.name}`,
        message: `no Helm release "${finding.name}" in namespace ${finding.namespace}`,
        hint: finding.suggestion && `Did you mean "${finding.suggestion}"?`,
      };
  }
}

export const describeHelm = (finding: HelmFinding): Words => ({ reason: finding.type, ...wordsFor(finding) });
