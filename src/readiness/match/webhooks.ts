import type { Api } from '../../kubernetes/api.ts';
import { items, text, texts } from '../../kubernetes/fields.ts';
import { assumedType } from '../../kubernetes/kinds.ts';
import type { Lookup } from '../../kubernetes/lookup.ts';
import { groupOf, type KubeObject } from '../../kubernetes/object.ts';
import { mapRead, type Read } from '../../kubernetes/read.ts';
import { matchesLabels, requirementsOf, type LabelSelector } from '../../kubernetes/selector.ts';

type Webhook = NonNullable<Api['MutatingWebhookConfiguration']['webhooks']>[number];

const allows = (list: unknown, ...wanted: string[]) =>
  texts(list).some((each) => each === '*' || each === '*/*' || wanted.includes(each));

function covers({ rules, objectSelector, namespaceSelector }: Webhook, object: KubeObject, lookup: Lookup): boolean {
  const { namespace, labels } = object.metadata;
  const coversKind = items(rules).some(
    ({ apiGroups, resources, operations }) =>
      apiGroups?.some((group) => group === '*' || group === groupOf(object.apiVersion)) &&
      allows(resources, assumedType(object).plural) &&
      allows(operations, 'CREATE', 'UPDATE'),
  );
  if (!coversKind || !matchesLabels(requirementsOf(objectSelector as LabelSelector), labels)) return false;
  const requirements = requirementsOf(namespaceSelector as LabelSelector);
  if (!namespace || requirements.length === 0) return true;
  const read = lookup.get('Namespace', undefined, namespace);
  return read.is !== 'found' || matchesLabels(requirements, read.value.metadata.labels);
}

/** The names of the mutating webhooks that an object passes through when it is written. */
export const webhooksFor = (object: KubeObject, lookup: Lookup): Read<string[]> =>
  mapRead(lookup.list('MutatingWebhookConfiguration', undefined), (configurations) =>
    configurations
      .flatMap(({ webhooks }) => items(webhooks))
      .filter((webhook) => covers(webhook, object, lookup))
      .map(({ name }) => text(name)),
  );
