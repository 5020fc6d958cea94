import type { Api } from './api.ts';
import { record, text } from './fields.ts';
import { groupOf, type KubeObject } from './object.ts';
import type { ObjectRef } from './ref.ts';

type Autoscaler = Api['HorizontalPodAutoscaler'];

export function scaleTargetOf({ metadata, spec }: Autoscaler): ObjectRef {
  const { apiVersion, kind, name } = spec?.scaleTargetRef ?? {};
  return { group: groupOf(text(apiVersion)), kind: text(kind), namespace: metadata.namespace, name: text(name) };
}

/** `autoscaling/v1` has no field for conditions, and keeps them in an annotation. */
function annotatedConditions({ metadata }: KubeObject): unknown {
  try {
    return JSON.parse(text(metadata.annotations?.['autoscaling.alpha.kubernetes.io/conditions']));
  } catch {
    return undefined;
  }
}

/** An `autoscaling/v1` autoscaler with its CPU target and its conditions where v2 has them. Any other object as it is. */
export function asAutoscalingV2<T extends KubeObject>(object: T): T {
  if (object.apiVersion !== 'autoscaling/v1') return object;
  const { targetCPUUtilizationPercentage: averageUtilization, ...spec } = record(object.spec);
  const cpu = { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization } } };
  return {
    ...object,
    apiVersion: 'autoscaling/v2',
    spec: averageUtilization === undefined ? spec : { ...spec, metrics: [cpu] },
    status: { conditions: annotatedConditions(object), ...record(object.status) },
  };
}
