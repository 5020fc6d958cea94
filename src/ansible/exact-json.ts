// An object may hold 64-bit integers, which Python keeps whole and JavaScript would round. They travel as marked text.
import { randomUUID } from 'node:crypto';

const mark = randomUUID();
const stringOrLongInteger = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<=[:,[]\s*)-?\d{16,}(?![\d.eE])/g;

export function withIntegersMarked(json: string): string {
  if (!/[:,[]\s*-?\d{16}/.test(json)) return json;
  return json.replace(stringOrLongInteger, (token) => (token.startsWith('"') ? token : `"${mark}${token}"`));
}

export const stringifyExactly = (value: unknown) =>
  JSON.stringify(value).replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1');
