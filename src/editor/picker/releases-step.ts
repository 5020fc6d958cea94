import { checkedName } from '../../definition/names.ts';
import { parseLabelSelector } from '../../kubernetes/selector.ts';
import { listReleases, type ReleaseSummary } from '../../wait/releases.ts';
import { choice, choose, type Choice } from './choose.ts';
import type { Answer, Draft, Step } from './draft.ts';

/** Asks which Helm release. Their records are large, so they are read only here. */
export async function pickRelease(draft: Draft): Promise<Answer> {
  const namespace = draft.namespace();
  let installed: Choice<Step>[] = [];

  function releaseChoice({ name, namespace: own, chart, version, status }: ReleaseSummary): Choice<Step> {
    const details = [!namespace && own, chart, `revision ${version}`, status].filter(Boolean).join(' · ');
    return choice('', name, details, draft.startOn({ helmRelease: name, ...(!namespace && { namespace: own }) }));
  }

  function typed(text: string): Choice<Step> {
    parseLabelSelector(`name=${checkedName(text)}`);
    const asTyped = choice('edit', text, 'as typed; it need not exist yet', draft.startOn({ helmRelease: text }));
    return installed.find((row) => row.text === text) ?? asTyped;
  }

  const step = await choose<Step>({
    title: `${draft.title}: Helm release`,
    placeholder: 'Pick a release, or type its name',
    choices: [],
    async more(show) {
      installed = (await listReleases(draft.access(), namespace, draft.read)).map(releaseChoice);
      show(installed.length > 0 ? installed : [choice('info', `No release in ${namespace ?? 'any namespace'}`, '')]);
    },
    typed,
    back: () => 'back',
  });
  return step?.();
}
