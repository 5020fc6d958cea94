import { window } from 'vscode';
import { checkedName } from '../../definition/names.ts';
import type { TargetDefinition } from '../../definition/schema.ts';
import { findType, wellKnownTypes, type ResourceType } from '../../kubernetes/kinds.ts';
import { groupKind, type Metadata } from '../../kubernetes/object.ts';
import { parseLabelSelector } from '../../kubernetes/selector.ts';
import { inert } from '../inert.ts';
import { choice, choose, section, type Choice } from './choose.ts';
import type { Answer, Draft, Step } from './draft.ts';

const mostSelectors = 10;
const appLabels = ['app', 'app.kubernetes.io/name', 'app.kubernetes.io/instance', 'k8s-app'];

export const isSelector = (text: string) => /[=!(]|\s(in|notin)\b/.test(text);

function selectorsOf(objects: Metadata[]): string[] {
  const pairs = objects.flatMap(({ labels }) =>
    appLabels.flatMap((key) => (labels?.[key] ? `${key}=${labels[key]}` : [])),
  );
  return [...new Set(pairs)].slice(0, mostSelectors);
}

/** Asks which objects of a kind: all, some by name, or those that a selector picks. */
export async function pickNames(draft: Draft, type: ResourceType): Promise<Answer> {
  const kind = (findType(wellKnownTypes, type) ? type.kind : groupKind(type)).toLowerCase();
  const namespace = type.namespaced ? draft.namespace() : undefined;
  const placeOf = (object: Metadata) => (namespace ? '' : (object.namespace ?? ''));
  const targetOf = (object: Metadata): TargetDefinition =>
    placeOf(object) ? { kind, name: object.name, namespace: object.namespace } : `${kind}/${object.name}`;
  let objects: Metadata[] = [];
  let loading: Promise<void> | undefined;
  const nameRows: Choice<Step>[] = [];

  async function pickSeveral(): Promise<Answer> {
    // What went wrong with a later page leaves the names that did arrive.
    await loading?.catch(() => {});
    const items = objects.map((object) => ({ label: inert(object.name), description: inert(placeOf(object)), object }));
    const options = { title: draft.title, placeHolder: 'Pick the names', canPickMany: true } as const;
    const picked = await window.showQuickPick(items, options);
    return picked && (picked.length > 0 ? draft.startOn(...picked.map(({ object }) => targetOf(object)))() : 'back');
  }

  function rowsOf(found: Metadata[]): Choice<Step>[] {
    objects = found;
    for (const object of found.slice(nameRows.length))
      nameRows.push(choice('', object.name, placeOf(object), () => draft.startOn(targetOf(object))()));
    const selectors = selectorsOf(found).map((selector) =>
      choice('tag', selector, '', draft.startOn({ kind, selector })),
    );
    return [
      ...(found.length > 1 ? [choice<Step>('checklist', 'Several by name…', '', pickSeveral)] : []),
      ...section('selectors', selectors),
      ...section('names', nameRows),
    ];
  }

  function typed(text: string): Choice<Step> {
    if (isSelector(text)) {
      parseLabelSelector(text);
      return choice('tag', text, `all ${type.plural} with these labels`, draft.startOn({ kind, selector: text }));
    }
    // A name may hold a space for a few kinds, but there it is in the list.
    const exists = objects.some(({ name }) => name === text);
    const names = exists
      ? [text]
      : text
          .split(/[\s,]+/)
          .filter(Boolean)
          .map(checkedName);
    const remark = exists ? '' : 'as typed; it need not exist yet';
    return choice(
      exists ? '' : 'edit',
      text,
      remark,
      draft.startOn(...(names.length > 0 ? names : [text]).map((name) => `${kind}/${name}`)),
    );
  }

  const step = await choose<Step>({
    title: `${draft.title}: ${type.kind}`,
    placeholder: 'Pick a name, or type a name or a label selector',
    choices: [choice('layers', `All ${type.plural}`, namespace ? `in ${namespace}` : '', draft.startOn(kind))],
    more: (show) => (loading = draft.names(type, namespace, (found) => show(rowsOf(found)))),
    typed,
    back: () => 'back',
  });
  return step?.();
}
