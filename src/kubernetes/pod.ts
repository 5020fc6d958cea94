import type { Api, Container, ContainerStatus, Pod, PodSpec, PodTemplate } from './api.ts';
import { isRecord, items, record, text } from './fields.ts';
import type { KubeObject } from './object.ts';

export const containersOf = (spec: PodSpec | undefined) => [...items(spec?.initContainers), ...items(spec?.containers)];

export const portNames = ({ ports }: Container) => items(ports).map(({ name }) => text(name));

/** The name by which a Service or a probe refers to a container's port. None if it goes by number. */
export const namedPort = (port: unknown) => (typeof port === 'string' && !/^\d*$/.test(port) ? port : undefined);

export interface PodContainer {
  name: string;
  init: boolean;
  spec: Container;
  status: ContainerStatus;
}

/** The containers that the kubelet has reported on, init containers first. */
export function reportedContainers({ spec, status }: Pod): PodContainer[] {
  const join = (statuses: ContainerStatus[] | undefined, specs: Container[] | undefined, init: boolean) =>
    items(statuses).map((status) => ({
      name: text(status.name),
      init,
      spec: items(specs).find(({ name }) => name === status.name) ?? {},
      status,
    }));
  return [
    ...join(status?.initContainerStatuses, spec?.initContainers, true),
    ...join(status?.containerStatuses, spec?.containers, false),
  ];
}

export const isFinishedPod = ({ status }: Pod) => status?.phase === 'Succeeded' || status?.phase === 'Failed';

/** The template from which a workload makes its Pods. */
export function podTemplateOf({ spec }: KubeObject): PodTemplate | undefined {
  const { template } = record(record(record(spec).jobTemplate).spec ?? spec);
  return isRecord(template) ? template : undefined;
}

const podSpecOf = (object: KubeObject) =>
  object.kind === 'Pod' ? (object as Api['Pod']).spec : podTemplateOf(object)?.spec;

/** The claims that a Pod mounts, those made for its ephemeral volumes included. */
export function claimNames({ metadata, spec }: Pod): string[] {
  return items(spec?.volumes)
    .map(({ name, persistentVolumeClaim, ephemeral }) =>
      ephemeral ? `${metadata.name}-${text(name)}` : text(persistentVolumeClaim?.claimName),
    )
    .filter(Boolean);
}

/** The images of a Pod or of a workload's template, by container name. */
export const imagesOf = (object: KubeObject) =>
  new Map(containersOf(podSpecOf(object)).map(({ name, image }) => [text(name), text(image)]));
