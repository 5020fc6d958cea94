import { basename } from 'node:path';
import { window } from 'vscode';
import { loadKubeconfig } from '../../cluster/access/kubeconfig-files.ts';
import { readSaved } from '../../definition/saved.ts';
import { findType, wellKnownType, type ResourceType } from '../../kubernetes/kinds.ts';
import { messageOf } from '../../text/words.ts';
import type { BrowseOptions } from '../../wait/browse.ts';
import { declaredIn, manifestRequest } from '../manifests/declared.ts';
import { accessSettings } from '../settings.ts';
import { particularsOf, requestIn, titleOf, workspaceFolders, type WaitRequest } from '../waits/request.ts';
import { choice, choose, section, type Choice } from './choose.ts';
import { Draft, type Step } from './draft.ts';
import { pickNames } from './names-step.ts';
import { askContext, optionChoices } from './options.ts';

/** Offered before the cluster has answered. */
const usualKinds = ['Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'Pod', 'Service', 'Node'].map(wellKnownType);

/** Built-in kinds that are only ever sent, so that there is nothing to wait for. */
const unstored = /^(bindings|(token|\w*subject\w*)reviews)$/;

function openManifest(draft: Draft): Choice<Step>[] {
  const uri = window.activeTextEditor?.document.uri;
  if (uri?.scheme !== 'file' || !declaredIn(uri.fsPath)?.length) return [];
  const request = manifestRequest(uri);
  return [choice('file-code', 'The open manifest', titleOf(request), draft.start(request))];
}

function requestChoice(draft: Draft, icon: string, request: WaitRequest): Choice<Step> {
  const details = [request.name && titleOf({ ...request, name: undefined }), ...particularsOf(request)];
  return choice(icon, titleOf(request), details.filter(Boolean).join(' · '), draft.start(request));
}

function orWarning(choices: () => Choice<Step>[], folder: string): Choice<Step>[] {
  try {
    return choices();
  } catch (error) {
    return [choice('warning', messageOf(error), basename(folder))];
  }
}

function savedWaits(draft: Draft, folder: string): Choice<Step>[] {
  return orWarning(() => {
    const saved = readSaved(folder);
    if (!saved) return [];
    const one = (name: string) => orWarning(() => [requestChoice(draft, 'bookmark', requestIn(saved, name))], folder);
    return [...saved.waits.keys()].flatMap(one);
  }, folder);
}

function firstStep(draft: Draft, recent: readonly WaitRequest[]): Promise<Step | undefined> {
  const kindChoice = (type: ResourceType) => ({
    ...choice<Step>('', type.plural, [type.kind, ...type.shortNames, type.apiVersion].join(' · '), () =>
      pickNames(draft, type),
    ),
    names: [type.plural, type.kind.toLowerCase(), ...type.shortNames],
  });
  const namespace = draft.namespace();
  const everything = namespace ? `Everything in ${namespace}` : 'Everything in all namespaces';
  // A saved wait is offered as its file has it now.
  const unnamed = recent.filter(({ name }) => name === undefined);
  const repeats = new Map(unnamed.map((request) => [JSON.stringify([request.definition, request.folder]), request]));
  return choose({
    title: draft.title,
    placeholder: 'Pick what to wait for, or type KIND/NAME',
    choices: [
      choice('layers', everything, 'workloads, Services, Ingresses and claims', draft.start({ definition: {} })),
      ...openManifest(draft),
      ...section(
        'saved',
        workspaceFolders().flatMap((folder) => savedWaits(draft, folder)),
      ),
      ...section(
        'recent',
        [...repeats.values()].slice(0, 5).map((request) => requestChoice(draft, 'history', request)),
      ),
      ...section('options', optionChoices(draft)),
      ...section('kinds', usualKinds.map(kindChoice)),
    ],
    async more() {
      const types = await draft.kinds();
      const others = types.filter((type) => !findType(usualKinds, type) && !unstored.test(type.plural));
      return others.sort((a, b) => (a.plural < b.plural ? -1 : 1)).map(kindChoice);
    },
    typed: {
      label: 'Use what I typed, as KIND/NAME',
      answer: (text) => draft.start({ definition: { targets: [text] } }),
    },
  });
}

/** Asks what to wait for. Resolves to nothing if the user gives up. */
export async function pickRequest(
  mode: 'wait' | 'monitor',
  recent: readonly WaitRequest[],
  read: BrowseOptions,
): Promise<WaitRequest | undefined> {
  const draft = new Draft(mode, read);
  const { context, currentContext } = loadKubeconfig(accessSettings().kubeconfig);
  if (context.size > 0 && !context.has(currentContext)) {
    const picked = await askContext(draft);
    if (!picked) return undefined;
    draft.options = picked;
  }
  for (;;) {
    const answer = await (await firstStep(draft, recent))?.();
    if (answer !== 'back') return answer;
  }
}
