export type Level = 'fatal' | 'error' | 'warning' | 'info';

const names: [Level, RegExp][] = [
  ['fatal', /^(fatal|ftl|f|panic|dpanic|crit|critical|crt|emerg|emergency|alert|60)$/],
  ['error', /^(error|err|erro|eror|e|severe|fail|50)$/],
  ['warning', /^(warn|warning|wrn|w|40)$/],
  ['info', /^(info|inf|i|information|notice|note|system|log|debug|dbg|debu|d\d?|trace|trc|fine|verbose|[123]0)$/],
];

export const levelNamed = (name: string) => names.find(([, pattern]) => pattern.test(name.toLowerCase()))?.[0];

// In capitals, in brackets, before a colon, or as the letter that begins a line of klog.
const marks =
  /\b([A-Z]{3,11})\b(?![_=-])|[[<(|](?:\w*:)? ?([A-Za-z]{1,11}) {0,3}[\]>)|]|(?:^|[\]:\d] )([A-Za-z]{3,9})(?::| {2}| \w+\/\w+\.go)|^([IWEF])(?:\d{4} |, \[)|\b([IWE])!/g;

/** The level that a line of plain text gives itself near its start. */
export function levelOf(line: string): Level | undefined {
  for (const match of line.slice(0, 100).matchAll(marks)) {
    const level = levelNamed(match.slice(1).find(Boolean)!);
    if (level) return level;
  }
  return undefined;
}
