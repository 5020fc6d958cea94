import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Uri, window, type Disposable } from 'vscode';
import type { TargetDefinition } from '../../definition/schema.ts';
import { command } from '../command.ts';
import { startInView } from '../waits/commands.ts';
import type { WaitRequest } from '../waits/request.ts';
import type { Waits } from '../waits/waits.ts';
import { folderFor, manifestRequest, pathFrom } from './declared.ts';
import { registerFollowing } from './following.ts';
import { registerLenses } from './lenses.ts';
import { registerProblems } from './problems.ts';

const kustomizations = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** The files of a kustomization are not what gets applied, so such a folder is built rather than read. */
function targetFor(folder: string, uri: Uri): TargetDefinition {
  const path = uri.fsPath;
  if (kustomizations.includes(basename(path))) return { kustomize: pathFrom(folder, Uri.file(dirname(path))) };
  const given = pathFrom(folder, uri);
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return { manifest: given };
  const isBuilt = kustomizations.some((name) => existsSync(join(path, name)));
  return isBuilt ? { kustomize: given } : { manifest: given, recursive: true };
}

function filesRequest(mode: WaitRequest['mode'], uris: Uri[]): WaitRequest {
  const folder = folderFor(uris[0]!);
  return { mode, folder, definition: { targets: uris.map((uri) => targetFor(folder, uri)) } };
}

export function registerManifests(waits: Waits): Disposable[] {
  const onFiles = (name: string, mode: WaitRequest['mode']) =>
    command(name, (clicked?: Uri, selected?: unknown) => {
      const uri = clicked ?? window.activeTextEditor?.document.uri;
      const uris = Array.isArray(selected) && selected.length > 0 ? (selected as Uri[]) : uri && [uri];
      return uris && startInView(waits, filesRequest(mode, uris));
    });
  return [
    ...registerLenses(waits),
    ...registerProblems(waits),
    ...registerFollowing(waits),
    onFiles('waitForFiles', 'wait'),
    onFiles('monitorFiles', 'monitor'),
    command('waitForResource', (uri: Uri, only?: string) => startInView(waits, manifestRequest(uri, only))),
  ];
}
