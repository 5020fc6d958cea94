import { window } from 'vscode';
import type { TargetDefinition } from '../../definition/schema.ts';
import { findType, wellKnownTypes, type ResourceType } from '../../kubernetes/kinds.ts';
import { groupKind, type Metadata } from '../../kubernetes/object.ts';
import { choice, choose, section, type Choice } from './choose.ts';
import type { Answer, Draft, Step } from './draft.ts';

const mostSelectors = 10;
const appLabels = ['app', 'app.kubernetes.io/name', 'app.kubernetes.io/instance', 'k8s-app'];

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
  const start = (...targets: TargetDefinition[]) => draft.start({ definition: { targets } });
  const named = ({ name, namespace: own }: Metadata): Choice<TargetDefinition> =>
    own && !namespace ? choice('', name, own, { kind, name, namespace: own }) : choice('', name, '', `${kind}/${name}`);

  async function pickSeveral(names: Choice<TargetDefinition>[]): Promise<Answer> {
    const picked = await window.showQuickPick(names, {
      title: draft.title,
      placeHolder: 'Pick the names',
      canPickMany: true,
    });
    return picked && (picked.length > 0 ? start(...picked.map(({ value }) => value!))() : 'back');
  }

  const step = await choose<Step>({
    title: `${draft.title}: ${type.kind}`,
    placeholder: 'Pick a name, or type a name or a label selector',
    choices: [choice('layers', `All ${type.plural}`, namespace ? `in ${namespace}` : '', start(kind))],
    async more() {
      const objects = await draft.names(type, namespace);
      const names = objects.map(named);
      const selectors = selectorsOf(objects).map((selector) => choice('tag', selector, '', start({ kind, selector })));
      return [
        ...(names.length > 1 ? [choice('checklist', 'Several by name…', '', () => pickSeveral(names))] : []),
        ...section('selectors', selectors),
        ...section(
          'names',
          names.map((name) => ({ ...name, value: start(name.value!) })),
        ),
      ];
    },
    typed: {
      label: 'Use what I typed: a selector, or a name that need not exist yet',
      answer: (text) => start(/[=!(]/.test(text) ? { kind, selector: text } : `${kind}/${text}`),
    },
    back: () => 'back',
  });
  return step?.();
}
