import type { Cause } from '../diagnosis/cause.ts';
import { causeLine } from './causes/line.ts';

/** A cause that is read on its own: with its log, and with what lies behind it. */
export const causeLines = (cause: Cause): string[] => [
  causeLine(cause),
  ...(cause.logs ?? []).map((line) => `| ${line}`),
  ...(cause.behind ? causeLines(cause.behind) : []),
];
