/** What a tool fills in on the way to the cluster: envsubst and Flux, templates, SOPS, Argo CD's Vault plugin. */
const placeholder =
  /\$\{[^{}\n]{1,200}\}|\$[A-Z_][A-Z\d_]+\b|\{\{[^{}\n]{1,200}\}\}|^ENC\[AES256_GCM,.*\]$|<path:[^<>\n]{1,200}>/g;

const placeholdersIn = (text: string): string[] => text.match(placeholder) ?? [];

export const hasPlaceholder = (value: unknown) => typeof value === 'string' && value.search(placeholder) >= 0;

/** Whether `live` is what `declared` may become once its placeholders are filled in. */
export function fillsIn(declared: string, live: string): boolean {
  const [first = '', ...rest] = declared.split(placeholder);
  const last = rest.pop();
  if (last === undefined || !live.startsWith(first) || !live.endsWith(last)) return false;
  // A script keeps its variables, so one with other variables is another script.
  const own = new Set(placeholdersIn(declared));
  if (placeholdersIn(live).some((other) => !own.has(other))) return false;
  let end = first.length;
  for (const part of rest) {
    const start = live.indexOf(part, end);
    if (start < 0) return false;
    end = start + part.length;
  }
  return end <= live.length - last.length;
}
