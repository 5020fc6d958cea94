/** `1 Pod`, `3 Pods` */
export const plural = (n: number, noun: string) => `${n} ${noun}${n === 1 ? '' : 's'}`;

/** `a, b and c` */
export function listed(words: readonly string[], conjunction = 'and'): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}`;
}

/** `a, b, c and 7 more` */
export function firstFew(words: readonly string[], most = 3): string {
  return listed(words.length > most + 1 ? [...words.slice(0, most), `${words.length - most} more`] : words);
}

export const shortened = (text: string, most: number) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** `340ms`, `1.5s`, `45s`, `2m30s`, `3d4h` */
export function duration(ms: number): string {
  if (ms > 0 && ms < 999.5) return `${Math.round(ms)}ms`;
  if (ms < 10_000) return `${Math.round(Math.max(ms, 0) / 100) / 10}s`;
  const s = Math.round(ms / 1000);
  const parts = [
    `${Math.floor(s / 86400)}d`,
    `${Math.floor(s / 3600) % 24}h`,
    `${Math.floor(s / 60) % 60}m`,
    `${s % 60}s`,
  ];
  const isSome = (part: string) => !part.startsWith('0');
  const first = parts.findIndex(isSome);
  return parts
    .slice(first, first + 2)
    .filter(isSome)
    .join('');
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** The last lines that hold something. */
export const lastLines = (text: string, most: number) =>
  text
    .split(/\r?\n/)
    .filter((line) => line.trim())
    .slice(-most);

export const sentence = (text: string) => (/[.!?]$/.test(text) ? text : `${text}.`);
