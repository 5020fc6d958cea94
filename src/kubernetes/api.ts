import type * as k8s from '@kubernetes/client-node';
import type { KubeObject } from './object.ts';

/** A generated model as it is on the wire: times are text, and any field may be absent. */
export type Wire<T> = T extends Date
  ? string
  : T extends (infer Item)[]
    ? Wire<Item>[]
    : T extends object
      ? { [K in keyof T]?: Wire<T[K]> }
      : T;

type Typed<T> = KubeObject & Wire<Omit<T, 'apiVersion' | 'kind' | 'metadata'>>;

/** The built-in kinds that rules and diagnosis look up. */
export interface Api {
  ConfigMap: Typed<k8s.V1ConfigMap>;
  ControllerRevision: Typed<k8s.V1ControllerRevision>;
  CronJob: Typed<k8s.V1CronJob>;
  DaemonSet: Typed<k8s.V1DaemonSet>;
  Deployment: Typed<k8s.V1Deployment>;
  EndpointSlice: Typed<k8s.V1EndpointSlice>;
  Event: Typed<k8s.CoreV1Event>;
  HorizontalPodAutoscaler: Typed<k8s.V2HorizontalPodAutoscaler>;
  Ingress: Typed<k8s.V1Ingress>;
  IngressClass: Typed<k8s.V1IngressClass>;
  Job: Typed<k8s.V1Job>;
  MutatingWebhookConfiguration: Typed<k8s.V1MutatingWebhookConfiguration>;
  Namespace: Typed<k8s.V1Namespace>;
  Node: Typed<k8s.V1Node>;
  PersistentVolume: Typed<k8s.V1PersistentVolume>;
  PersistentVolumeClaim: Typed<k8s.V1PersistentVolumeClaim>;
  Pod: Typed<k8s.V1Pod>;
  PodDisruptionBudget: Typed<k8s.V1PodDisruptionBudget>;
  ReplicaSet: Typed<k8s.V1ReplicaSet>;
  ReplicationController: Typed<k8s.V1ReplicationController>;
  Secret: Typed<k8s.V1Secret>;
  Service: Typed<k8s.V1Service>;
  ServiceAccount: Typed<k8s.V1ServiceAccount>;
  StatefulSet: Typed<k8s.V1StatefulSet>;
  StorageClass: Typed<k8s.V1StorageClass>;
}

export type Pod = Api['Pod'];
export type Event = Api['Event'];
export type PodSpec = Wire<k8s.V1PodSpec>;
export type PodTemplate = Wire<k8s.V1PodTemplateSpec>;
export type Container = Wire<k8s.V1Container>;
export type ContainerStatus = Wire<k8s.V1ContainerStatus>;
export type Termination = Wire<k8s.V1ContainerStateTerminated>;
export type Probe = Wire<k8s.V1Probe>;
