// Splits a Secret's value into the parts that must not be shown, and leaves its hosts, ports and user names.
import { credentialsByLook } from './patterns.ts';
import { isEverydayWord, isHost, isPath, kindOfName, looksGenerated, namesCredential } from './shapes.ts';

// A shorter value, such as "1" or "on", would blank out half of any text.
export const shortestPart = 4;
const deepest = 6;

function isHarmless(value: string, name: string): boolean {
  if (isEverydayWord(value)) return true;
  const kind = kindOfName(name);
  if (kind === 'password' || kind === 'key') return false;
  if (kind === 'possibly-secret') return isPath(value);
  if (value.split(',').every(isHost) || isPath(value) || /^\d{1,5}(ms|[smhd]|[KMG]i?B?)?$/.test(value)) return true;
  if (value.split(/[-_]/).every(isEverydayWord) && !/secret|password|token/i.test(value)) return true;
  if (/^[a-z.-]+@/.test(value) && isHost(value.slice(value.indexOf('@') + 1))) return true;
  return kind === 'setting' && /^[\w.@:,/-]+$/.test(value) && !looksGenerated(value);
}

function decoded(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}

function parsedJson(value: string): unknown {
  try {
    return /^[[{]/.test(value) ? JSON.parse(value) : undefined;
  } catch {
    return undefined;
  }
}

const unquoted = (value: string) => value.replace(/[,;]$/, '').replace(/^(["'])(.*)\1$/, '$2');
const setting = /^(?:export |- )?["']?([A-Za-z_][\w.-]{0,80}(?: [A-Za-z]{1,20})?)["']?(?: {0,40}= {0,40}|: +|:$)(.*)$/;
const url = /^(?:[a-z][a-z\d+.-]{0,30}:){1,3}\/\/(?:(\S*)@)?[^\s/?#@;]*(\S*)$/i;

class Splitter {
  readonly parts = new Set<string>();

  #keep(part: string): void {
    if (part.length >= shortestPart && !isEverydayWord(part)) this.parts.add(part);
  }

  #keepGenerated(value: string): void {
    for (const word of value.split(/[\s"'<>,;:]+/)) if (looksGenerated(word) && !isHost(word)) this.#keep(word);
  }

  value(raw: string, name: string, depth: number): void {
    const value = raw.trim();
    if (value.length < shortestPart) return;
    if (depth > deepest) return this.#keep(value);
    for (const span of credentialsByLook(value))
      for (const line of value.slice(...span).split('\n'))
        for (const form of [line, decoded(line)]) this.#keep(form.trim());
    const json = parsedJson(value);
    if (json) this.#json(json, name, depth + 1);
    else if (value.includes('\n')) for (const line of value.split('\n')) this.#line(line.trim(), depth + 1);
    else this.#scalar(value, name, depth + 1);
  }

  #json(json: unknown, name: string, depth: number): void {
    if (typeof json !== 'object' || json === null) return this.value(String(json), name, depth);
    if (depth > 100) return;
    for (const [key, item] of Object.entries(json)) {
      const isNested = typeof item === 'object';
      this.#json(item, Array.isArray(json) ? name : key, isNested ? depth + 1 : Math.min(depth, deepest - 2));
    }
  }

  #line(line: string, depth: number): void {
    const isStructure = /^(\[[\w ."-]*\]|-----[A-Z\d ]+-----|<\/?[\w.-]+>|[\w ]+ ?\{|[^\p{L}\d]*)$/u.test(line);
    if (isStructure) return;
    const [, name, value] =
      (!/^[\w+/]+={1,2}$/.test(line) && setting.exec(line)) || /^([a-z_.-]+) +(\S+)$/.exec(line) || [];
    if (name === undefined || value === undefined) return this.value(unquoted(line.replace(/^- /, '')), '', depth);
    this.value(unquoted(value), name, depth);
    const uncommented = value.split(' #')[0]!.trim();
    if (uncommented !== value) this.value(unquoted(uncommented), name, depth);
  }

  #scalar(value: string, name: string, depth: number): void {
    if (isHarmless(value, name)) return;
    const address = url.exec(value);
    if (!address || namesCredential(name)) this.#keep(value);
    if (address) return this.#url(address[1] ?? '', address[2] ?? '', depth);
    if (namesCredential(name) && !/[:=]/.test(value)) return this.#keepGenerated(value);
    this.#keepGenerated(value);
    // `host=db password=x`, `Server=db;Password=x`
    const pairs = value.split(value.includes(';') ? ';' : / (?=\w+=)/);
    if (pairs.length > 1 || setting.test(value))
      for (const pair of pairs) if (setting.test(pair.trim())) this.#line(pair.trim(), depth);
    // `user:password`, and a line of .pgpass
    const last = /^[\w.@*-]+:(?:[\w.*-]+:){0,3}(\S+)$/.exec(value)?.[1];
    if (last && !isHarmless(last, '')) this.#keep(last);
    this.#encoded(value, depth);
  }

  #url(userInfo: string, rest: string, depth: number): void {
    const [user = '', ...password] = userInfo.split(':');
    for (const form of [password.join(':'), decoded(password.join(':'))]) this.#keep(form);
    const [path = '', ...query] = rest.split(/[?&;#]/);
    for (const segment of [user, ...path.split('/')])
      if (
        looksGenerated(segment) ||
        /^[^-_.]{20}/.test(segment) ||
        (segment.length >= 10 && /^(?=.*[A-Z])(?=.*\d)/.test(segment))
      )
        this.#keep(segment);
    for (const pair of query) {
      const [name = '', ...value] = pair.split('=');
      if (kindOfName(name) !== 'other' || looksGenerated(pair)) this.value(decoded(value.join('=')), name, depth);
    }
  }

  /** A value that is itself base64, such as a registry's `auth`. */
  #encoded(value: string, depth: number): void {
    if (!/^[A-Za-z\d+/]{12,}={0,2}$/.test(value)) return;
    const plain = Buffer.from(value, 'base64').toString();
    if (/^[ -~\n]+$/.test(plain)) this.value(plain, '', depth);
  }
}

/** `name` is the key under which the value is held. */
export function secretParts(value: string, name: string): Set<string> {
  const splitter = new Splitter();
  splitter.value(value, name, 0);
  return splitter.parts;
}
