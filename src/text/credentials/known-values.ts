import { shortestPart } from './parts.ts';
import type { Span } from './shapes.ts';

/**
 * How a value is matched. A `word` must stand alone. A `fragment` is a piece of a longer run of base64 or the like, and
 * takes the rest of that run with it, so a key is hidden even where it was cut short or wrapped.
 */
type Reach = 'word' | 'exact' | 'fragment';

// Longer values are kept in pieces, which bounds the work at each place in a text.
const pieceLength = 24;
const longestEncoded = 512;

const isAlphanumeric = (character = '') => /[\p{L}\d]/u.test(character);
const isInRun = (character = '') => /[\w+/-]/.test(character);

function standsAlone(text: string, start: number, end: number): boolean {
  const followsShortFlag = /(^|\s)-[a-z]$/.test(text.slice(Math.max(0, start - 3), start));
  // As in `shop.example` or `shop-db`.
  const isPartOfName =
    /[a-z\d][.-]$/.test(text.slice(Math.max(0, start - 2), start)) || /^[.-][a-z\d]/.test(text.slice(end, end + 2));
  return !isPartOfName && (followsShortFlag || !isAlphanumeric(text[start - 1])) && !isAlphanumeric(text[end]);
}

/** The characters that a value gives in base64 whatever surrounds it, at each of the three offsets. */
const base64Forms = (bytes: Buffer) =>
  [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );

function prefixAt(text: string, at: number): number {
  let hash = 0;
  for (let i = 0; i < shortestPart; i++) hash = (hash * 131 + text.charCodeAt(at + i)) & 0x3fffffff;
  return hash;
}

/** Finds any of many values in a text, in time that does not grow with their number. */
export class KnownValues {
  readonly #reach = new Map<string, Reach>();
  /** By a piece's first characters, one bit for each length that such a piece has. */
  readonly #lengths = new Map<number, number>();

  get isEmpty(): boolean {
    return this.#reach.size === 0;
  }

  /** Adds a value, and what it becomes in base64, in hex and in quotes. */
  add(value: string): void {
    const couldBeInAWord = /^(\p{L}{1,7}|\d{1,9}|[\p{L}\d]{1,5})$/u.test(value);
    const isLongRun = value.length > pieceLength && /^[\w+/=.-]+$/.test(value);
    this.#add(value, couldBeInAWord ? 'word' : isLongRun ? 'fragment' : 'exact');
    if (value.length > longestEncoded) return;
    for (const quoted of ["''", "'\\''", `'"'"'`])
      if (value.includes("'")) this.#add(value.replaceAll("'", quoted), 'exact');
    if (value.includes(' ')) this.#add(value.replaceAll(' ', '+'), 'exact');
    if (/^[\da-f-]{16,}$/i.test(value))
      for (const form of [value.toUpperCase(), value.toLowerCase()]) this.#add(form, 'fragment');
    const bytes = Buffer.from(value);
    this.addEncoded(bytes.toString('base64'));
    const forms = base64Forms(bytes).flatMap((form) => [form, form.replaceAll('+', '-').replaceAll('/', '_')]);
    const hex = bytes.toString('hex');
    for (const form of [...forms, hex, hex.toUpperCase()]) if (form.length >= 7) this.#add(form, 'fragment');
  }

  addEncoded(encoded: string): void {
    this.#add(encoded, encoded.length > pieceLength ? 'fragment' : 'exact');
  }

  #add(value: string, reach: Reach): void {
    if (value.length < shortestPart) return;
    for (let at = 0; at < value.length; at += pieceLength) {
      const start = Math.max(0, Math.min(at, value.length - pieceLength));
      const piece = value.slice(start, start + pieceLength);
      if (reach === 'word' && this.#reach.has(piece)) continue;
      this.#reach.set(piece, reach);
      const prefix = prefixAt(piece, 0);
      this.#lengths.set(prefix, (this.#lengths.get(prefix) ?? 0) | (1 << piece.length));
    }
  }

  *spansIn(text: string): Generator<Span> {
    let runEnd = 0;
    for (let at = 0; at + shortestPart <= text.length; at++) {
      const lengths = this.#lengths.get(prefixAt(text, at));
      if (lengths === undefined) continue;
      for (let length = Math.min(pieceLength, text.length - at); length >= shortestPart; length--) {
        let [start, end] = [at, at + length];
        const reach = lengths & (1 << length) ? this.#reach.get(text.slice(start, end)) : undefined;
        if (!reach || (reach === 'word' && !standsAlone(text, start, end))) continue;
        if (reach === 'fragment' && end > runEnd) {
          while (start > runEnd && isInRun(text[start - 1])) start--;
          while (isInRun(text[end])) end++;
          while (text[end] === '=') end++;
          runEnd = end;
        }
        yield [start, end];
        break;
      }
    }
  }
}
