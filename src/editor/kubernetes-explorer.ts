// The menu item in the tree of Microsoft's Kubernetes extension. Nothing else depends on that extension.
import { delimiter } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { extensions, type Disposable } from 'vscode';
import { InputError } from '../input/error.ts';
import { pathKey } from '../programs/paths.ts';
import { command } from './command.ts';
import { accessSettings } from './settings.ts';
import { startInView } from './waits/commands.ts';
import type { WaitRequest } from './waits/request.ts';
import type { Waits } from './waits/waits.ts';

interface ExplorerNode {
  nodeType: string;
  name?: string;
  namespace?: string | null;
  resourceKind?: { manifestKind: string; abbreviation?: string };
}

/** Either may list several files, as KUBECONFIG does. */
type KubeconfigPath = { pathType: 'host'; hostPath: string } | { pathType: 'wsl'; wslPath: string };

interface KubernetesTools {
  get(
    part: 'clusterexplorer',
    version: 'v1',
  ): { api?: { resolveCommandTarget(row: unknown): ExplorerNode | undefined } };
  get(part: 'configuration', version: 'v1'): { api?: { getKubeconfigPath(): KubeconfigPath } };
}

/** The path by which Windows reaches a file of WSL. */
async function fromWsl(path: string): Promise<string> {
  const { runProgram } = await import('../programs/run.ts');
  const limits = { mostBytes: 10_000, signal: AbortSignal.timeout(30_000) };
  const answer = await runProgram('wsl.exe', ['--exec', 'wslpath', '-w', path], limits).catch(() => undefined);
  const converted = answer?.code === 0 && answer.stdout.toString().trim();
  if (converted) return converted;
  throw new InputError(`Cannot reach ${path}, the Kubernetes extension's kubeconfig in WSL. Reopen the folder in WSL.`);
}

/** A row belongs to the cluster that its tree shows, which need not be ours. Nothing if it is. */
async function kubeconfigOf(given: KubeconfigPath | undefined): Promise<WaitRequest['kubeconfig']> {
  if (!given) return undefined;
  const paths =
    given.pathType === 'wsl'
      ? await Promise.all(given.wslPath.split(':').filter(Boolean).map(fromWsl))
      : given.hostPath.split(delimiter).filter(Boolean);
  const { loadKubeconfig } = await import('../cluster/access/kubeconfig-files.ts');
  try {
    if (isDeepStrictEqual(loadKubeconfig(accessSettings().kubeconfig).paths.map(pathKey), paths.map(pathKey)))
      return undefined;
  } catch {
    // Ours cannot be read, and this wait does not need it.
  }
  return paths.length > 1 ? paths : paths[0];
}

async function requestFor(row: unknown): Promise<WaitRequest> {
  const extension = extensions.getExtension<KubernetesTools>('ms-kubernetes-tools.vscode-kubernetes-tools');
  const tools = await extension?.activate();
  const { nodeType, name, namespace, resourceKind } =
    tools?.get('clusterexplorer', 'v1').api?.resolveCommandTarget(row) ?? {};
  if (!resourceKind) throw new Error("Choose a resource or a kind in the Kubernetes extension's tree.");
  // The abbreviation is what that extension gives kubectl, and for a custom kind it holds the group.
  const kind = resourceKind.abbreviation || resourceKind.manifestKind;
  return {
    mode: 'wait',
    definition: { targets: [nodeType === 'resource' ? `${kind}/${name}` : kind], ...(namespace && { namespace }) },
    kubeconfig: await kubeconfigOf(tools?.get('configuration', 'v1').api?.getKubeconfigPath()),
  };
}

export const registerKubernetesExplorer = (waits: Waits): Disposable[] => [
  command('waitForClusterItem', async (row: unknown) => startInView(waits, await requestFor(row))),
];
