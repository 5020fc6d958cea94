import { basename } from 'node:path';
import { window, workspace } from 'vscode';
import { loadKubeconfig } from '../../cluster/access/kubeconfig-files.ts';
import { parseReference } from '../../definition/names.ts';
import { readSaved } from '../../definition/saved.ts';
import { findType, wellKnownType, type ResourceType } from '../../kubernetes/kinds.ts';
import { parseLabelSelector } from '../../kubernetes/selector.ts';
import { messageOf } from '../../text/words.ts';
import type { BrowseOptions } from '../../wait/browse.ts';
import { filesRequest, isWaitable } from '../manifests/requests.ts';
import { accessSettings, fromSetting, SettingError } from '../settings.ts';
import { particularsOf, requestIn, titleOf, workspaceFolders, type WaitRequest } from '../waits/request.ts';
import { choice, choose, section, warning, type Choice } from './choose.ts';
import { Draft, type Step } from './draft.ts';
import { isSelector, pickNames } from './names-step.ts';
import { askContext, changing, optionChoices } from './options.ts';
import { pickRelease } from './releases-step.ts';

/** Offered before the cluster has answered. */
const usualKinds = ['Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'Pod', 'Service', 'Node'].map(wellKnownType);

/** Built-in kinds that are only ever sent, so that there is nothing to wait for. */
const unstored = /^(bindings|(token|\w*subject\w*)reviews)$/;

const mostRecent = 5;

function openManifest(draft: Draft): Choice<Step>[] {
  const uri = window.activeTextEditor?.document.uri;
  if (uri?.scheme !== 'file' || !isWaitable(uri)) return [];
  const start = async () => {
    const request = await filesRequest([uri], draft.read, { context: draft.options.context });
    return request && draft.request(request);
  };
  return [choice('file-code', 'The open manifest', workspace.asRelativePath(uri, false), start)];
}

/** It shows each option that the wait would run with, where that is not the default. */
function requestChoice(draft: Draft, icon: string, base: WaitRequest): Choice<Step> {
  const request = draft.request(base);
  const { timeout, match } = request.definition;
  const details = [
    request.name && titleOf({ ...request, name: undefined }),
    ...particularsOf(request),
    timeout !== undefined && draft.mode === 'wait' && `timeout ${timeout}`,
    match === false && 'files need not match',
  ];
  const row = choice<Step>(icon, titleOf(request), details.filter(Boolean).join(' · '), () => request);
  return { ...row, names: request.name ? [request.name.toLowerCase()] : [] };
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

function knownWaits(draft: Draft, recent: readonly WaitRequest[]): Choice<Step>[] {
  const saved = workspaceFolders().flatMap((folder) => savedWaits(draft, folder));
  // A saved wait is offered as its file has it now.
  const unnamed = recent.filter(({ name }) => name === undefined).map((each) => requestChoice(draft, 'history', each));
  const distinct = new Map(unnamed.toReversed().map((row) => [`${row.label}\n${row.description}`, row]));
  const newest = unnamed.filter((row) => [...distinct.values()].includes(row)).slice(0, mostRecent);
  return [...section('saved', saved), ...section('recent', newest)];
}

const kindChoice = (draft: Draft, type: ResourceType): Choice<Step> => ({
  ...choice('', type.plural, [type.kind, ...type.shortNames, type.apiVersion].join(' · '), () =>
    pickNames(draft, type),
  ),
  names: [type.plural, type.kind.toLowerCase(), ...type.shortNames],
});

async function otherKinds(draft: Draft): Promise<Choice<Step>[]> {
  const others = (await draft.kinds()).filter((type) => !findType(usualKinds, type) && !unstored.test(type.plural));
  return others.sort((a, b) => (a.plural < b.plural ? -1 : 1)).map((type) => kindChoice(draft, type));
}

function typedChoice(draft: Draft, text: string): Choice<Step> {
  if (isSelector(text)) {
    parseLabelSelector(text);
    return choice('tag', text, 'everything with these labels', draft.start({ definition: { selector: text } }));
  }
  const targets = text.split(/\s+/);
  const { name } = targets.map(parseReference)[0]!;
  // As kubectl takes it: a kind, and then names.
  const named = name === undefined ? targets.slice(1).map((each) => `${targets[0]}/${each}`) : [];
  named.forEach(parseReference);
  return choice('edit', text, 'as typed', draft.startOn(...(named.length > 0 ? named : targets)));
}

function firstStep(draft: Draft, recent: readonly WaitRequest[]): Promise<Step | undefined> {
  const namespace = draft.namespace();
  const everything = namespace ? `Everything in ${namespace}` : 'Everything in all namespaces';
  return choose({
    title: draft.title,
    placeholder: 'Pick what to wait for, or type KIND/NAME',
    choices: [
      choice('layers', everything, 'workloads, Services, Ingresses and claims', draft.start({ definition: {} })),
      ...openManifest(draft),
      { ...choice('package', 'Helm release…', '', () => pickRelease(draft)), names: ['helm', 'release'] },
      ...knownWaits(draft, recent),
      ...section('options', optionChoices(draft)),
      ...section(
        'kinds',
        usualKinds.map((type) => kindChoice(draft, type)),
      ),
    ],
    more: async (show) => show(await otherKinds(draft)),
    typed: (text) => typedChoice(draft, text),
    isSearch: (text) => !text.includes('/') && !isSelector(text),
  });
}

/** In place of the first step, while the context cannot be used. A saved or recent wait may have another. */
function contextStep(draft: Draft, recent: readonly WaitRequest[], error: unknown): Promise<Step | undefined> {
  const { context } = fromSetting('kubeconfig', () => loadKubeconfig(accessSettings().kubeconfig));
  if (context.size === 0) throw new SettingError('kubeconfig', messageOf(error));
  return choose({
    title: draft.title,
    placeholder: 'This context cannot be used',
    choices: [warning('Choose a context…', error, changing(draft, askContext)), ...knownWaits(draft, recent)],
  });
}

function nextStep(draft: Draft, recent: readonly WaitRequest[]): Promise<Step | undefined> {
  try {
    draft.access();
  } catch (error) {
    return contextStep(draft, recent, error);
  }
  return firstStep(draft, recent);
}

/** Asks what to wait for. Resolves to nothing if the user gives up. */
export async function pickRequest(
  mode: 'wait' | 'monitor',
  recent: readonly WaitRequest[],
  read: BrowseOptions,
): Promise<WaitRequest | undefined> {
  const draft = new Draft(mode, read);
  for (;;) {
    const answer = await (await nextStep(draft, recent))?.();
    if (answer !== 'back') return answer;
  }
}
