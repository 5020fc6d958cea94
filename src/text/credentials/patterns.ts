// Finds what looks like a credential, whatever its source. Each repeat is bounded or starts at a fixed word, so the
// time is linear.
import { isPath, isPlaceholder, isStatusWord, kindOfName, looksGenerated, type Span } from './shapes.ts';

interface Pattern {
  /** Its group `value` is the credential. */
  regex: RegExp;
  applies?: (value: string, match: RegExpExecArray) => boolean;
}

const isUserAndPassword = (base64: string) => /^[ -~]*:[ -~]+\n?$/.test(Buffer.from(base64, 'base64').toString());
const isWord = (value: string) => /^[A-Za-z][a-z]*(['-][a-z]+)?[.,:;!]?$|^[A-Z]+[.,:]?$/.test(value);

const patterns: Pattern[] = [
  // A URL's user info. A password may hold `@` and `/` unescaped, but `host:8080/a@b` has none.
  { regex: /:\/\/[^\s/:"'<>]{0,128}:(?!\d{1,5}[/?,])(?<value>(?:(?!:\/\/)[^\s"<>]){1,256})@(?=[\w[$/]|$)/dgm },
  { regex: /:\/\/(?<value>[\w.%~-]{8,256})(?::[\w-]{0,20})?@/dg, applies: looksGenerated },
  // The same with no scheme, as database drivers write it.
  { regex: /(?<=\w):(?<value>[^\s:/"']{1,128})@(?!sha\d)(?:tcp\(|unix\(|[\w.-]{1,128}:\d{2,5}\b)/dg },
  { regex: /(?:\s-u|--user)[ =]["']?[\w.@-]{1,64}:(?<value>[^\s"']+)/dg, applies: (value) => !/^\d+$/.test(value) },
  { regex: /\b(?:mysql|mariadb)\w{0,10} (?:\S{1,100} ){0,10}-p(?<value>\S+)/dg },
  { regex: /\bauthorization\W{1,6}(?:bearer|basic|token|apikey|negotiate) (?<value>[\w.~+/=-]+)/dgi },
  {
    regex: /\bbearer (?<value>[\w.~+/-]{6,}=*)/dgi,
    applies: (value) =>
      !isStatusWord(value) && !/^(auth|token|cred|challenge|scheme|header|prefix|realm|scope)[a-z]*\W?$/i.test(value),
  },
  { regex: /\bbasic (?<value>[a-z\d+/]{6,}=*)/dgi, applies: isUserAndPassword },
  { regex: /\b(?:set-)?cookie\\?"?: ?\\?"?[\w.-]{1,64}=(?<value>[^\n"]+)/dgi },
  { regex: /\b(?:password|identified by) \\?(?<quote>["'])(?<value>[^\n]{1,256}?)\\?\k<quote>/dgi },
  {
    regex: /\b(?:password|token|secret|key)(?: is| was)? (?<value>[\w+/=!@#$%^&*-]{8,})/dgi,
    applies: (value) => looksGenerated(value) && !/^[a-z\d]+([/-][a-z\d]+)+$/.test(value),
  },
  {
    regex: /<(?<name>[\w.-]{1,64})>(?<value>[^<\n]{1,1024})<\//dg,
    applies: (value, { groups }) => isCredential(groups!.name!, value),
  },
  // An environment variable, as JSON, YAML or Go prints it.
  {
    regex:
      /\bname\\?"?: ?\\?"?(?<name>[\w.-]{1,100})\\?"?,?\s{0,40}\\?"?value\\?"?: ?\\?"?(?<value>(?<=")[^"\n]*[^"\\\n]|[^\s",}]+)/dgi,
    applies: (value, { groups }) => isCredential(groups!.name!, value),
  },
  {
    regex: /(?<![\w-])--?(?<name>[a-z][\w.-]{1,64})(?: |", ?")(?<value>[^\s"'-][^\s"']*)/dgi,
    applies: (value, { groups }) => !/^[A-Z_]+\W?$/.test(value) && isCredential(groups!.name!, value),
  },
  // Tokens that announce themselves.
  { regex: /(?<![\w-])(?<value>eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?)/dg },
  { regex: /\b(?<value>(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{35}|AGE-SECRET-KEY-\w+|LS0tLS1CRUdJTi[\w+/]{20,}=*)/dg },
  {
    regex:
      /(?<![\w-])(?<value>(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k_(?:live|test)_|sk-|hvs\.|npm_)[\w-]{16,})/dg,
    applies: looksGenerated,
  },
  { regex: /\/(?:services\/T\w{1,20}\/B\w{1,20}|webhooks\/\d{1,30})\/(?<value>[\w-]{16,})/dg },
];

/** Whether a value is a credential, going by the name that it is given. */
export function isCredential(name: string, value: string): boolean {
  const kind = kindOfName(name);
  if (kind === 'setting' || kind === 'other' || isPlaceholder(value)) return false;
  if (kind === 'possibly-secret') return looksGenerated(value) && !isPath(value);
  if (isStatusWord(value.replace(/[.,:]$/, '')) || (kind === 'key' && /^\d{1,3}$/.test(value))) return false;
  return !isPath(value) || (kind === 'password' && name !== 'PWD');
}

const assignment =
  /(?<![\w.-])(?<name>[\w.-]{2,100})(?:\\{0,3}["'])?\]?(?<sign> ?=> ?| ?:= ?|=| = |: ?)(?:b(?=['"]))?(?<quote>\\{0,3}["'`])?/g;
const bareValue = /[^\s"']*/y;

/** Kubernetes' own messages name Secrets in this way. */
const namesASecret = (name: string, value: string) =>
  /secret$/i.test(name) && !/client|_/i.test(name) && /^[a-z]+([/.-][a-z]+\d?)+$/.test(value);

function endOfQuoted(text: string, start: number, quote: string): number {
  let end = start;
  while (end < text.length && text[end] !== '\n' && !text.startsWith(quote, end))
    end += quote.length === 1 && text[end] === '\\' && text[end + 1] !== '\n' ? 2 : 1;
  return Math.min(end, text.length);
}

function endOfBare(text: string, start: number): number {
  bareValue.lastIndex = start;
  const run = bareValue.exec(text)![0];
  const nextPair = run.search(/[&;,][\w.-]{1,40}=|\\n/);
  let length = nextPair < 0 ? run.length : nextPair;
  const closers = /^[[{(]/.test(run) ? ',;' : ',;)]}\\';
  while (length > 0 && closers.includes(run[length - 1]!)) length--;
  return start + length;
}

/** In `cannot get token: connection refused`, the colon assigns nothing. */
function isProse(name: string, value: string, following: string): boolean {
  if (/[:[(]$/.test(value)) return true;
  if (!isWord(value)) return false;
  const goesOn = /^ [^\s]/.test(following) && !/^ [\w.-]+[:=]/.test(following);
  return goesOn || /^(token|secret|credentials?|authorization)$/i.test(name);
}

/** `password=x`, `"token": "x"` and their like. */
function* assignedCredentials(text: string): Generator<Span> {
  const regex = new RegExp(assignment);
  let readUpTo = 0;
  for (let match; (match = regex.exec(text));) {
    const { name = '', sign = '', quote } = match.groups!;
    const start = regex.lastIndex;
    if (start < readUpTo || !/pass|pw|secret|token|key|auth|cred|sig|salt|session|psk/i.test(name)) continue;
    if (
      ['setting', 'other'].includes(kindOfName(name)) ||
      (!quote && (sign === '=' ? /[:=]/ : /[:=[{]/).test(text[start] ?? ':'))
    )
      continue;
    const end = quote ? endOfQuoted(text, start, quote) : endOfBare(text, start);
    const value = text.slice(start, end);
    // A long value is looked at once, however many signs it holds.
    if (value.length > 256) readUpTo = end;
    const isColon = sign.trim() === ':';
    if (isColon && (namesASecret(name, value) || (!quote && isProse(name, value, text.slice(end, end + 40))))) continue;
    if (!isCredential(name, value) || /^(bearer|basic) /i.test(value)) continue;
    yield [start, end];
    readUpTo = end;
  }
}

const pemMarker = /-----(BEGIN|END) [A-Z\d ]{0,30}(?:PRIVATE|SECRET) KEY[A-Z ]{0,10}-----/g;
const pemLine = /(?:^|\s)[A-Za-z\d+/]+={0,2}$|^\s*$|^\s*[\w-]+: \S+$/;

/** How far the lines of a key go on from its one marker, for a text that was cut before the other. */
const lengthOfKey = (lines: string[]) => {
  const stop = lines.findIndex((line) => !pemLine.test(line.slice(-200)));
  return (stop < 0 ? lines : lines.slice(0, stop)).join('\n').length;
};

function* privateKeys(text: string): Generator<Span> {
  const markers = [...text.matchAll(pemMarker)];
  for (const [at, { 0: marker, 1: side, index }] of markers.entries()) {
    const [before, next] = [markers[at - 1], markers[at + 1]];
    if (side === 'BEGIN') {
      const start = index + marker.length;
      const rest = text.slice(start, next?.index);
      const [sameLine = '', ...lines] = rest.split('\n');
      if (next?.[1] === 'END') yield [start, next.index];
      else if (/[A-Za-z\d+/]{20}/.test(sameLine)) yield [start, start + sameLine.length];
      else if (!sameLine.trim()) yield [start, start + sameLine.length + 1 + lengthOfKey(lines)];
    } else if (before?.[1] !== 'BEGIN') {
      const [sameLine = '', ...lines] = text.slice(before?.index, index).split('\n').reverse();
      const isOnOneLine = /[A-Za-z\d+/]{20}/.test(sameLine);
      yield [Math.max(0, index - sameLine.length - (isOnOneLine ? 0 : 1 + lengthOfKey(lines))), index];
    }
  }
}

/** Whether a private key has begun in these lines and goes on after them. */
export const endsInsideKey = (text: string) => [...text.matchAll(pemMarker)].at(-1)?.[1] === 'BEGIN';

export function* credentialsByLook(text: string): Generator<Span> {
  // Most of an object's strings are single words.
  if (text.length < 20 && !/[\s:=<]/.test(text)) return;
  if (text.includes('-----')) yield* privateKeys(text);
  yield* assignedCredentials(text);
  for (const { regex, applies } of patterns) {
    regex.lastIndex = 0;
    for (let match; (match = regex.exec(text));) {
      const value = match.groups!.value!;
      if (!isPlaceholder(value) && (applies?.(value, match) ?? true)) yield match.indices!.groups!.value!;
    }
  }
}

const isIdentifier = (word: string) => /^[a-z\d]+([./-][a-z\d]+)+$|^0x[\da-f]+$|^[\d-]+T[\d.]+Z?$/.test(word);

/** Every word that might be a password or a key. For text that may hold a value that is not known. */
export function* possibleCredentials(text: string): Generator<Span> {
  for (const { 0: word, index } of text.matchAll(/[\w+/!@#$%^&*.-]{8,}/g)) {
    const isMixed = /[a-z]/.test(word) && /[A-Z]/.test(word) && /\d/.test(word) && !/[./]/.test(word);
    if ((isMixed || looksGenerated(word)) && !isIdentifier(word)) yield [index, index + word.length];
  }
}
