// Reads a line of JSON or logfmt, and gives its message and error as plain text.
import { isRecord, text } from '../../kubernetes/fields.ts';
import { levelNamed, type Level } from './levels.ts';

type Fields = Record<string, unknown>;

const levelKey = /^(@?l(evel)?|lvl|s|severity(_?text)?|level_?name|log\.?level)$/i;
const messageKey = /^(@?m(sg|essage)?|@mt|event|short_message|log|text|body)$/i;
const errorKey =
  /^(e|@x|err(or)?s?|errmsg|error[._]?(message|msg)|exception|exc_info|cause|reason|thrown|panic|details?)$/i;
const traceKey = /stack|trace(back)?$/i;
const bookkeepingKey =
  /^(@?t(s|ime)?|@?timestamp|asctime|date(time)?|pid|hostname|v|@?version|caller|source|logger(_?name)?|thread(_?name)?|name|ctx|c|id|func(tion)?|line(no)?|(trace|span|request)[._]?id|level_value|go\.version|instance\.id)$/i;
const mostDetails = 4;

function fromJson(line: string): Fields | undefined {
  if (!line.endsWith('}')) return undefined;
  try {
    const value: unknown = JSON.parse(line.slice(line.indexOf('{')));
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function fromLogfmt(line: string): Fields | undefined {
  if (!/^[\w.@]+=/.test(line)) return undefined;
  const pairs = [...line.matchAll(/(?:^| )([\w.@-]+)=(?:"((?:[^"\\]|\\.)*)"|(\S*))/g)];
  const unescaped = (value: string) =>
    value.replace(/\\(.)/g, (_, next: string) => ({ n: '\n', t: ' ' })[next] ?? next);
  return Object.fromEntries(pairs.map(([, key = '', quoted, bare]) => [key, bare ?? unescaped(quoted ?? '')]));
}

const oneLine = (value: string) => value.replace(/\s+/g, ' ').trim();
const isFrame = (line: string) => /^\s+(at |File |from |\.\.\. )|^\s*$|^Traceback|\.\w+:\d+( \+0x\w+)?$/.test(line);

/** The line of a stack trace that names the deepest error, if it has one. */
function gistOf(trace: string): string {
  const named = trace
    .split('\n')
    .filter((line) => !isFrame(line) && /^(Caused by: | ---> )?[\w.$]*(Error|Exception)\b/.test(line));
  return oneLine(named.at(-1) ?? '');
}

function errorText(value: unknown, depth = 0): string {
  if (depth > 5) return '';
  if (Array.isArray(value))
    return value
      .map((item) => errorText(item, depth + 1))
      .filter(Boolean)
      .join('; ');
  if (!isRecord(value)) return (text(value).includes('\n') && gistOf(text(value))) || oneLine(text(value));
  const parts = Object.entries(value).filter(
    ([key]) => messageKey.test(key) || errorKey.test(key) || /_message$/.test(key),
  );
  return (
    parts
      .map(([, part]) => errorText(part, depth + 1))
      .filter(Boolean)
      .join(': ') || text(value.code)
  );
}

/** Some loggers keep the particulars one level down. */
const flattened = (fields: Fields) =>
  Object.entries(fields).flatMap(([key, value]): [string, unknown][] =>
    isRecord(value) && !errorKey.test(key) && !bookkeepingKey.test(key) ? Object.entries(value) : [[key, value]],
  );

export function readStructured(line: string): { text: string; level?: Level } | undefined {
  const fields = flattened((line.startsWith('{') ? fromJson(line) : fromLogfmt(line)) ?? {});
  const valuesOf = (key: RegExp) => fields.filter(([name]) => key.test(name)).map(([, value]) => value);
  const said = [
    ...[...valuesOf(messageKey), ...valuesOf(errorKey)].map((value) => errorText(value)),
    ...valuesOf(traceKey).map((value) => gistOf(text(value))),
  ].filter(Boolean);
  if (said.length === 0) return undefined;

  const level = valuesOf(levelKey)
    .map((value) => levelNamed(text(value)))
    .find(Boolean);
  const message = said.reduce((all, part) => (all.includes(part.replace(/^\w*Error: /, '')) ? all : `${all}: ${part}`));
  const isDetail = ([key, value]: [string, unknown]) =>
    ![levelKey, messageKey, errorKey, traceKey, bookkeepingKey].some((known) => known.test(key)) &&
    text(value).length > 0 &&
    text(value).length <= 120 &&
    !message.includes(text(value));
  const details = fields
    .filter(isDetail)
    .slice(0, mostDetails)
    .map(([key, value]) => `${key}=${oneLine(text(value))}`);
  return {
    level,
    text: `${level ? `${level}: ` : ''}${message}${details.length > 0 ? ` (${details.join(' ')})` : ''}`,
  };
}
