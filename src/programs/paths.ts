/**
 * A path in the form in which it is compared, or used as a key. VS Code gives `C:` in `${workspaceFolder}` and `c:` in
 * `fsPath`, and Windows takes either slash.
 */
export const pathKey = (path: string) =>
  /^[a-z]:[\\/]/i.test(path) ? path[0]!.toLowerCase() + path.slice(1).replaceAll('/', '\\') : path;

export const isSamePath = (one: string, other: string) => pathKey(one) === pathKey(other);
