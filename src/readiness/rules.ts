import { record } from '../kubernetes/fields.ts';
import { isBuiltIn } from '../kubernetes/kinds.ts';
import { groupKind, type KubeObject } from '../kubernetes/object.ts';
import { cronJob } from './cron-job.ts';
import { judgeCustom } from './custom/index.ts';
import type { Finding } from './finding.ts';
import type { Expression } from './goal.ts';
import { ingress } from './ingress.ts';
import { job } from './job.ts';
import { endpointSlice, service } from './network.ts';
import * as other from './other-kinds.ts';
import { pod } from './pod.ts';
import { claim, volume } from './storage.ts';
import { failed, outdated, progressing, ready, type Context, type Rule, type Verdict } from './verdict.ts';
import { daemonSet, deployment, replicaSet, statefulSet } from './workloads.ts';

const table: Record<string, Rule<never>> = {
  Pod: pod,
  'Deployment.apps': deployment,
  'ReplicaSet.apps': replicaSet,
  ReplicationController: replicaSet,
  'StatefulSet.apps': statefulSet,
  'DaemonSet.apps': daemonSet,
  'Job.batch': job,
  'CronJob.batch': cronJob,
  Service: service,
  'Ingress.networking.k8s.io': ingress,
  'EndpointSlice.discovery.k8s.io': endpointSlice,
  PersistentVolumeClaim: claim,
  PersistentVolume: volume,
  Node: other.node,
  Namespace: other.namespace,
  Secret: other.secret,
  'CustomResourceDefinition.apiextensions.k8s.io': other.customResourceDefinition,
  'APIService.apiregistration.k8s.io': other.apiService,
  'HorizontalPodAutoscaler.autoscaling': other.autoscaler,
  'PodDisruptionBudget.policy': other.disruptionBudget,
  'CertificateSigningRequest.certificates.k8s.io': other.signingRequest,
};

/** The rule for each built-in kind that needs more than to exist, by `Kind.group`. */
export const builtInRules = new Map(Object.entries(table as Record<string, Rule>));

/** A rule from `kubeready.yaml`. */
export interface UserRule {
  inProgress?: Expression;
  failed?: Expression;
  current: Expression;
}

export interface RuleContext extends Context {
  /** By `Kind.group`. */
  userRules: ReadonlyMap<string, UserRule>;
  /** Whether the object's kind has a status subresource. */
  hasStatus: boolean;
}

function byUserRule(object: KubeObject, rule: UserRule): Verdict {
  const finding = ({ text }: Expression, quote: string): Finding => ({
    type: 'UserRule',
    kind: object.kind,
    expression: text,
    quote,
  });
  if (rule.inProgress?.test(object).met) return progressing('in progress', finding(rule.inProgress, 'is true'));
  if (rule.failed?.test(object).met) return failed('failed', finding(rule.failed, 'is true'));
  const { met, detail } = rule.current.test(object);
  return met ? ready('current') : progressing('not current', finding(rule.current, detail));
}

/** Whether an object is ready, by the rule for its kind. */
export function applyRule(object: KubeObject, context: RuleContext): Verdict {
  const kind = groupKind(object);
  const userRule = context.userRules.get(kind);
  const rule = builtInRules.get(kind);
  if (!userRule && !rule && isBuiltIn(object.apiVersion)) return ready('exists');
  const unseen = outdated(object, record(object.status).observedGeneration);
  if (unseen) return unseen;
  if (userRule) return byUserRule(object, userRule);
  return rule ? rule(object, context) : judgeCustom(object, context.hasStatus);
}
