import type { Paint } from './text.ts';

const codes = {
  ready: 32,
  progressing: 36,
  blocked: 33,
  failed: 31,
  missing: 35,
  terminating: 35,
  unknown: 35,
  faint: 2,
  strong: 1,
};

export const ansiPaint: Paint = (role, text) => `\x1b[${codes[role]}m${text}\x1b[0m`;

export const paintFor = (stream: NodeJS.WriteStream): Paint =>
  stream.isTTY && stream.hasColors() ? ansiPaint : (_, text) => text;
