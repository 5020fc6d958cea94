import { window, type Disposable, type Memento, type Uri } from 'vscode';
import { SeveralOverlays } from '../../definition/kustomize/overlays.ts';
import { command } from '../command.ts';
import { startInView } from '../waits/commands.ts';
import type { WaitRequest } from '../waits/request.ts';
import type { Waits } from '../waits/waits.ts';
import { registerFollowing } from './following.ts';
import { registerLenses } from './lenses.ts';
import { askOverlay, overlaysOf, registerOverlays } from './overlays.ts';
import { registerProblems } from './problems.ts';
import { registerQuickFixes } from './quick-fixes.ts';
import { filesRequest, overlayRequest } from './requests.ts';
import { registerSavedProblems } from './saved-problems.ts';

export function registerManifests(waits: Waits, workspaceState: Memento): Disposable[] {
  async function start(mode: WaitRequest['mode'], uris: Uri[], only?: string): Promise<void> {
    const request = await filesRequest(uris, waits.readOptions, { only });
    try {
      if (request) await startInView(waits, { ...request, mode });
    } catch (error) {
      if (!(error instanceof SeveralOverlays) || uris.length > 1) throw error;
      const chosen = await overlayRequest(request!, error.overlays);
      if (chosen) await startInView(waits, { ...chosen, mode });
    }
  }

  const onFiles = (name: string, mode: WaitRequest['mode']) =>
    command(name, (clicked?: Uri, selected?: unknown) => {
      const uri = clicked ?? window.activeTextEditor?.document.uri;
      const uris = Array.isArray(selected) && selected.length > 0 ? (selected as Uri[]) : uri && [uri];
      return uris && start(mode, uris);
    });

  return [
    ...registerOverlays(workspaceState),
    ...registerLenses(waits),
    ...registerProblems(waits),
    ...registerSavedProblems(),
    ...registerFollowing(waits),
    registerQuickFixes(waits),
    onFiles('waitForFiles', 'wait'),
    onFiles('monitorFiles', 'monitor'),
    command('waitForResource', (uri: Uri, only?: string) => start('wait', [uri], only)),
    command('chooseOverlay', async (uri: Uri) => askOverlay(await overlaysOf(uri))),
  ];
}
