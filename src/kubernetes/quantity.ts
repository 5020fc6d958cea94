import { text } from './fields.ts';

const decimal: Record<string, number> = { n: -9, u: -6, m: -3, '': 0, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** The number that a quantity such as `500m`, `1.5Gi` or `1e3` stands for. */
export function parseQuantity(value: unknown): number | undefined {
  const [, digits, suffix = ''] =
    /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))([KMGTPE]i|[eE][+-]?\d+|[numkMGTPE])?$/.exec(text(value).trim()) ?? [];
  if (digits === undefined) return undefined;
  if (suffix.endsWith('i')) return Number(digits) * 1024 ** ('KMGTPE'.indexOf(suffix[0]!) + 1);
  return Number(`${digits}e${decimal[suffix] ?? suffix.slice(1)}`);
}
