import { statSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { Range, workspace, type Uri } from 'vscode';
import { parseManifest, type Declared } from '../../definition/manifest.ts';
import type { Location } from '../../input/location.ts';
import { readText } from '../../input/text.ts';
import { openDocument } from '../waits/request.ts';

const mostRemembered = 100;
const parsed = new Map<string, { stamp: string; resources?: Declared[] }>();

export const rangeOf = ({ line, column, endColumn }: Omit<Location, 'path' | 'file'>) =>
  new Range(line - 1, column - 1, line - 1, endColumn - 1);

function parse(path: string, read: () => string): Declared[] | undefined {
  try {
    return parseManifest(read(), workspace.asRelativePath(path, false), path).resources;
  } catch {
    // A file that is being typed is often broken. Waiting on it gives the reason.
    return undefined;
  }
}

/** The resources that a file declares now, unsaved changes included. Nothing if it cannot be read. */
export function declaredIn(path: string): Declared[] | undefined {
  const text = openDocument(path)?.getText();
  // Most YAML and JSON files are no manifests, and some of them are large.
  if (text?.includes('apiVersion') === false) return [];
  // Versions start again when a file is opened anew, so they alone do not tell two texts apart.
  const stamp = text ?? String(statSync(path, { throwIfNoEntry: false })?.mtimeMs);
  const known = parsed.get(path);
  if (known?.stamp === stamp) return known.resources;
  if (parsed.size >= mostRemembered) parsed.clear();
  const resources = parse(path, () => text ?? readText(path));
  parsed.set(path, { stamp, resources });
  return resources;
}

/** The same as the disk has it. */
export const savedDeclaredIn = (path: string) => parse(path, () => readText(path)) ?? [];

export const folderFor = (uri: Uri) => workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? dirname(uri.fsPath);

/** A path as `kubeready.yaml` would have it. */
export const pathFrom = (folder: string, uri: Uri) => relative(folder, uri.fsPath).replaceAll(sep, '/') || '.';
