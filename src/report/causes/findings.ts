import type { Finding } from '../../readiness/finding.ts';
import type { Words } from './words.ts';

export function describeFinding({ reason, message, hint }: Finding): Words {
  return { reason, title: message, message, hint };
}
