// The menu item in the tree of Microsoft's Kubernetes extension. Nothing else depends on that extension.
import { extensions, type Disposable } from 'vscode';
import { command } from './command.ts';
import { startInView } from './waits/commands.ts';
import type { WaitRequest } from './waits/request.ts';
import type { Waits } from './waits/waits.ts';

interface ExplorerNode {
  nodeType: string;
  name?: string;
  namespace?: string | null;
  resourceKind?: { manifestKind: string; abbreviation?: string };
}

interface KubernetesTools {
  get(
    part: 'clusterexplorer',
    version: 'v1',
  ): { api?: { resolveCommandTarget(row: unknown): ExplorerNode | undefined } };
  get(part: 'configuration', version: 'v1'): { api?: { getKubeconfigPath(): { hostPath?: string } } };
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
    // The row belongs to the cluster that its tree shows, which need not be the one in our settings.
    kubeconfig: tools?.get('configuration', 'v1').api?.getKubeconfigPath().hostPath || undefined,
  };
}

export const registerKubernetesExplorer = (waits: Waits): Disposable[] => [
  command('waitForClusterItem', async (row: unknown) => startInView(waits, await requestFor(row))),
];
