import { InputError } from '../input/error.ts';

const unitMs: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 3.6e6, d: 8.64e7 };
const part = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h|d)/gy;

/** Milliseconds in `90s`, `1m30s` or a bare number of seconds. */
export function parseDuration(value: string | number, name: string): number {
  const written = String(value).trim();
  const body = written.replace(/^[-+]/, '').replace(/^[\d.]+$/, '$&s');
  const parts = [...body.matchAll(part)];
  const ms = parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * unitMs[unit!]!, 0);
  if (parts.length === 0 || parts.map(([text]) => text).join('') !== body || !Number.isFinite(ms)) {
    throw new InputError(`Bad duration "${written}" for ${name}: write it like 30s, 5m or 1h30m.`);
  }
  if (!written.startsWith('-') || ms === 0) return ms;
  // As in kubectl wait.
  if (name === 'timeout') return 7 * unitMs.d!;
  throw new InputError(`Bad duration "${written}" for ${name}: it cannot be negative.`);
}
