// What to wait for when a user points at files. A base, a patch or a template is never judged as it is written.
import { basename, dirname, join } from 'node:path';
import { Uri, workspace } from 'vscode';
import { chartFileName, chartOf, isChartTemplate, type Chart } from '../../definition/chart/folders.ts';
import { isKustomizationFile, kustomizationFileIn } from '../../definition/kustomize/kustomization.ts';
import { builtFrom } from '../../definition/kustomize/overlays.ts';
import type { Definition } from '../../definition/schema.ts';
import { InputError } from '../../input/error.ts';
import { isFolder } from '../../input/folders.ts';
import { refOf } from '../../kubernetes/object.ts';
import type { BrowseOptions } from '../../wait/browse.ts';
import type { WaitRequest } from '../waits/request.ts';
import { declaredIn, folderFor, pathFrom, savedDeclaredIn } from './declared.ts';
import { askOverlay, chooseOverlay, meantOverlay, overlaysOf } from './overlays.ts';

/** Some of a wait's targets, and the resources to keep of them. */
type Part = Required<Pick<Definition, 'targets'>> & { only?: string[] };

const overlayAmong = async (overlays: string[]) => meantOverlay(overlays) ?? askOverlay(overlays);

/** A kustomization that others build on may also be applied by itself. */
async function kustomizationPart(folder: string, file: string): Promise<Part | undefined> {
  const own = dirname(file);
  const overlays = [...new Set([...(await overlaysOf(Uri.file(file))), own])];
  if (overlays.length === 1) await chooseOverlay(own);
  const overlay = await overlayAmong(overlays);
  return overlay ? { targets: [{ kustomize: pathFrom(folder, Uri.file(overlay)) }] } : undefined;
}

/** What an overlay makes of a base or a patch, or of the one resource that it calls `only`. */
async function overlayPart(folder: string, uri: Uri, overlays: string[], only?: string): Promise<Part | undefined> {
  const overlay = await overlayAmong(overlays);
  if (!overlay) return undefined;
  const kustomize = pathFrom(folder, Uri.file(overlay));
  const meant = savedDeclaredIn(uri.fsPath).filter(({ kind, name }) => refOf(kind, name) === only);
  if (only && meant.length === 0) throw new InputError(`Save the file first: ${kustomize} is built from the disk.`);
  const isMeant = ({ line }: { line: number }) => !only || meant.some(({ source }) => source?.line === line);
  const built = (await builtFrom(overlay, uri.fsPath, { cwd: folder, mayRunPrograms: workspace.isTrusted })).filter(
    isMeant,
  );
  if (built.length === 0) throw new InputError(`${kustomize} makes nothing of ${only ?? pathFrom(folder, uri)}.`);
  return { targets: [{ kustomize }], only: built.map(({ declared }) => refOf(declared.kind, declared.name)) };
}

async function partFor(folder: string, uri: Uri, only?: string): Promise<Part | undefined> {
  const path = uri.fsPath;
  const manifest = pathFrom(folder, uri);
  if (isFolder(path)) {
    const file = kustomizationFileIn(path);
    return file ? kustomizationPart(folder, file) : { targets: [{ manifest, recursive: true }] };
  }
  if (isKustomizationFile(path)) return kustomizationPart(folder, path);
  const overlays = await overlaysOf(uri);
  if (overlays.length > 0) return overlayPart(folder, uri, overlays, only);
  return { targets: [{ manifest }], only: only ? [only] : undefined };
}

/** A chart's folder may also hold plain manifests and kustomizations, above all when it is a repository's root. */
function chartMeant(path: string): Chart | undefined {
  const chart = chartOf(path);
  if (!chart) return undefined;
  const isOwnPart = chart.folder === path || isChartTemplate(join(path, 'any')) || basename(path) === chartFileName;
  const standsAlone = isFolder(path) || isKustomizationFile(path) || Boolean(declaredIn(path)?.length);
  return isOwnPart || !standsAlone ? chart : undefined;
}

function joined(parts: Part[]): Definition {
  const targets = [
    ...new Map(parts.flatMap((part) => part.targets.map((each) => [JSON.stringify(each), each]))).values(),
  ];
  // `only` holds for the whole wait, so it can be kept only if every part has one.
  const only = parts.every((part) => part.only) ? [...new Set(parts.flatMap((part) => part.only!))] : [];
  return { targets, ...(only.length > 0 && { only: only.length === 1 ? only[0] : only }) };
}

/** Whether there is something to wait for in a file. */
export const isWaitable = ({ fsPath: path }: Uri) =>
  isKustomizationFile(path) ||
  (/\.(ya?ml|tpl)$/.test(path) && chartOf(path) !== undefined) ||
  Boolean(declaredIn(path)?.length);

export interface FilesOptions {
  /** `KIND/NAME` of one resource, as the file has it. */
  only?: string;
  /** Where a chart's releases are looked for. Default: the current one. */
  context?: string;
}

/** A wait on files and folders. It may ask which overlay or release, and gives nothing if the user gives up. */
export async function filesRequest(
  uris: Uri[],
  read: BrowseOptions,
  { only, context }: FilesOptions = {},
): Promise<WaitRequest | undefined> {
  const chart = uris.map(({ fsPath }) => chartMeant(fsPath)).find(Boolean);
  if (chart) return (await import('./charts.ts')).releaseRequest(chart, read, context);
  const folder = folderFor(uris[0]!);
  const parts: Part[] = [];
  for (const uri of uris) {
    const part = await partFor(folder, uri, only);
    if (!part) return undefined;
    parts.push(part);
  }
  return { mode: 'wait', folder, definition: joined(parts) };
}

/** The request for a folder that turned out to hold several overlays, with the one that the user means. */
export async function overlayRequest(request: WaitRequest, overlays: string[]): Promise<WaitRequest | undefined> {
  const overlay = await overlayAmong(overlays);
  if (!overlay) return undefined;
  return { ...request, definition: { targets: [{ kustomize: pathFrom(request.folder!, Uri.file(overlay)) }] } };
}
