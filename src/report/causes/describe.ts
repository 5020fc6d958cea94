import type { Cause } from '../../diagnosis/cause.ts';
import { describeFinding } from './findings.ts';
import type { Words } from './words.ts';

export function describeCause({ fact, reason, message, hint }: Cause): Words {
  return fact ? describeFinding(fact) : { reason, title: message, message, hint };
}
