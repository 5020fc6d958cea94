// Turns a log's lines into the statements that it makes, without stack frames, usage texts and decoration.
import { levelOf, type Level } from './levels.ts';
import { readStructured } from './structured.ts';
import { namesAnError, weightOf } from './weight.ts';

export interface Entry {
  /** As it is quoted. */
  text: string;
  level?: Level;
  /** It goes on from the entry before it. */
  isContinuation: boolean;
  /** Stack frames stand directly after it, or before it where the language prints them first. */
  hasTrace: boolean;
  /** A usage text follows it. */
  precedesUsage: boolean;
}

const longestRead = 16_384;
const longestMessage = 12;

const timestamp =
  /^\[?(?:\d{4}[-/]\d\d[-/]\d\d|\d\d[-/]\w{2,3}[-/]\d{4}|(?:[A-Z][a-z]{2} )?[A-Z][a-z]{2} +\d\d?)?[ T]?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| UTC| \d{4})?(?:\]:?|:| -)? +/;

const frames = [
  /^\s*at (?:\S+ ?\(|\S+:\d+|new |async |\S+\.\S+$|\S+ \[as |<)|^\s+at \S+$/,
  /^\s*from \S+:\d+|^\s+\S+:\d+:in |^\S+:\d+:in [`'][^']*'$/,
  /^\s*File ".*", line \d+/,
  /^\s*#\d+ +\S|^\s+\S+\.\w+:\d+: \S+$|^\s+at \S+ line \d+|^\s+\d+: +(?:0x|<|\S+::|\S+$)|^\s*\d+: \(/,
  /^\s*(?:\.\.\.|…) ?\d* ?(?:more|common|lines)|^\s*--- End of /,
  /^goroutine \d+|^created by \S+|^\s+\S+\.\w+:\d+(?: \+0x.*)?$|^[\w./*()[\]@%-]+\((?:0x|\{|\.\.\.|\)$)/,
  /^\s+\([\w .-]+\) \S+:\d+: |^\s+\S+:\d+: in |^\s+\[C\]: in |\bcalled at \S+ line \d+/,
  /^\s*(?:Called from|Raised (?:at|by)|Re-raised at) |\[0x[\da-f]+\]$|^\s*(?:@ +)?0x[\da-f]{6,}|^\w{2,6} +0x[\da-f]+$/,
];
const traceHeading =
  /^\W*(?:[A-Z]+: +)?(?:(?:stack ?)?(?:back)?trace(?:back)?\b(?:[^:]{0,40}:?| for: .*)|Require stack:|During handling of the above.*|The above exception was.*|Emitted '\w+' event on.*|note: .*backtrace.*|Node\.js v[\d.]+)$/i;
const decoration = /^[^\p{L}]*$/u;
const pointer = /^[\s|]*[~^]+\s*$/;
/** The bar down the side of a nested message or trace. */
const gutter = /^( +)\|/;
const shellTrace = /^\++ /;
const usageHeading = /^\W*(?:usage\b|synopsis\b|use: )|^(?:global |available )?(?:options|flags|commands):?$/i;
const optionHelp = /^\s*(?:-\w(?:, | {2}| <|$)|--[a-z][\w-]*(?:[ =[]|$))|^\s+-[a-z]/i;
const addendum = /^[-*] |^(?:\S+ ){0,3}(?:DETAIL|HINT|CONTEXT|Reason|Description|Action):/;
/** After a usage text, some programs give the error again, or only then. */
const errorAfterUsage = /^(?:\S+ ){0,3}\W?(?:error|fatal|unknown|invalid|unrecognized|missing|required)\b/i;

const indentOf = (line: string) => line.length - line.trimStart().length;
const isFrame = (line: string) => frames.some((frame) => frame.test(line.slice(0, 400)));

/** The entry that a trace belongs to. Its message may have run over several lines. */
function thrownIn(entries: Entry[]): Entry {
  const isHead = ({ text, level, hasTrace }: Entry) => hasTrace || level !== undefined || namesAnError(text);
  const head = entries.slice(-longestMessage).findLast(isHead);
  return head && !head.hasTrace && weightOf(head.text, head.level) > 2 ? head : entries.at(-1)!;
}

export function entriesOf(lines: readonly string[]): Entry[] {
  const entries: Entry[] = [];
  let isInUsage = false;
  let isInTrace = false;
  /** Of the last frame, in a trace that prints its frames first and shows their source. */
  let frameIndent: number | undefined;
  for (const [at, whole] of lines.entries()) {
    const line = whole.slice(0, longestRead).trimEnd().replace(gutter, '$1 ');
    const last = entries.at(-1);
    const isSource = (frameIndent !== undefined && indentOf(line) > frameIndent) || pointer.test(lines[at + 1] ?? '');
    if (decoration.test(line) || shellTrace.test(line) || traceHeading.test(line.slice(0, 200))) continue;
    if (isFrame(line)) {
      if (/^\s*File "/.test(line)) frameIndent = indentOf(line);
      else if (last && !isInTrace) thrownIn(entries).hasTrace = true;
      isInTrace = true;
      continue;
    }
    if (isSource && !levelOf(line)) continue;

    const text = line.replace(timestamp, '').trim();
    if (usageHeading.test(text) && !isInUsage) {
      isInUsage = true;
      if (last) last.precedesUsage = true;
    }
    const hasTimestamp = timestamp.test(line);
    const endsUsage = !usageHeading.test(text) && indentOf(line) === 0 && (hasTimestamp || errorAfterUsage.test(text));
    if (endsUsage) isInUsage = false;
    if (isInUsage || optionHelp.test(line)) continue;

    const structured = readStructured(text);
    const isContinuation = !structured && frameIndent === undefined && (indentOf(line) > 0 || addendum.test(text));
    const inherited = isContinuation && last?.level === 'warning' && !namesAnError(text) ? last.level : undefined;
    entries.push({
      text: structured?.text ?? text,
      level: structured ? structured.level : (levelOf(text) ?? inherited),
      isContinuation,
      hasTrace: frameIndent !== undefined,
      precedesUsage: false,
    });
    frameIndent = undefined;
    isInTrace = false;
  }
  return entries;
}
