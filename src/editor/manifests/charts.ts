import { Uri, window } from 'vscode';
import { resolveAccess } from '../../cluster/access/access.ts';
import { InputError } from '../../input/error.ts';
import type { BrowseOptions } from '../../wait/browse.ts';
import { listReleases } from '../../wait/releases.ts';
import { inert } from '../inert.ts';
import { accessSettings } from '../settings.ts';
import type { WaitRequest } from '../waits/request.ts';
import { folderFor, pathFrom } from './declared.ts';

/** Asks which of a chart's installed releases to wait for, those of the context's namespace first. */
export async function releaseRequest(
  chart: { folder: string; name: string },
  read: BrowseOptions,
  context?: string,
): Promise<WaitRequest | undefined> {
  const access = resolveAccess(context, accessSettings());
  async function choices() {
    // Many users may read the Secrets of their own namespace only.
    const all = await listReleases(access, undefined, read).catch(() => listReleases(access, access.namespace, read));
    const own = all.filter((release) => release.chart === chart.name);
    if (own.length === 0)
      throw new InputError(`No release of the chart "${chart.name}" was found in context ${access.context}.`);
    const isElsewhere = ({ namespace }: (typeof own)[number]) => Number(namespace !== access.namespace);
    return own
      .sort((a, b) => isElsewhere(a) - isElsewhere(b))
      .map((release) => ({
        label: inert(release.name),
        description: inert(`${release.namespace} · revision ${release.version} · ${release.status}`),
        release,
      }));
  }
  const picked = await window.showQuickPick(choices(), {
    title: inert(`Releases of ${chart.name} (context ${access.context})`),
    placeHolder: 'Which release?',
    matchOnDescription: true,
  });
  if (!picked) return undefined;
  const uri = Uri.file(chart.folder);
  const folder = folderFor(uri);
  const { name, namespace } = picked.release;
  const targets = [{ helmRelease: name, chart: pathFrom(folder, uri) }];
  return { mode: 'wait', folder, definition: { targets, namespace } };
}
