import type { ExtensionContext } from 'vscode';
import { createApi, type KubeReady } from './editor/api.ts';
import { registerDocuments } from './editor/documents/commands.ts';
import { registerKubernetesExplorer } from './editor/kubernetes-explorer.ts';
import { registerManifests } from './editor/manifests/commands.ts';
import { registerModelTool } from './editor/model-tool.ts';
import { registerNotifications } from './editor/notifications/endings.ts';
import { registerNews } from './editor/notifications/running.ts';
import { Output } from './editor/output.ts';
import { registerPlaybooks } from './editor/playbooks/lenses.ts';
import { registerSaving } from './editor/saving.ts';
import { registerStatusBar } from './editor/status-bar.ts';
import { registerTasks } from './editor/tasks/provider.ts';
import { registerTimeline } from './editor/timeline.ts';
import { registerTree } from './editor/tree/view.ts';
import { registerWaitCommands } from './editor/waits/commands.ts';
import { Memory } from './editor/waits/memory.ts';
import { Waits } from './editor/waits/waits.ts';
import { registerWalkthrough } from './editor/walkthrough.ts';

export function activate({ subscriptions, workspaceState, extensionUri }: ExtensionContext): KubeReady {
  const waits = new Waits();
  const memory = new Memory(workspaceState, waits);
  const output = new Output(waits);
  subscriptions.push(waits, memory, output, registerWalkthrough());
  subscriptions.push(...registerWaitCommands(waits, memory, output), ...registerTree(waits, memory));
  subscriptions.push(...registerStatusBar(waits, memory), ...registerManifests(waits, workspaceState));
  subscriptions.push(...registerPlaybooks(waits, output), ...registerTimeline(waits, extensionUri));
  const views = [registerNotifications, registerNews, registerDocuments];
  const entrances = [registerSaving, registerTasks, registerKubernetesExplorer, registerModelTool];
  for (const register of [...views, ...entrances]) subscriptions.push(...register(waits));
  return createApi(waits);
}
