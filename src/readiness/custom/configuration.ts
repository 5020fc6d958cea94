import { groupKind, type Kinded } from '../../kubernetes/object.ts';

const configuration = [
  /\.(?:networking|security|telemetry|extensions)\.istio\.io$/,
  /^(?:ServiceMonitor|PodMonitor|Probe|PrometheusRule|ScrapeConfig|AlertmanagerConfig)\.monitoring\.coreos\.com$/,
  /^(?:Composition|EnvironmentConfig)\.apiextensions\.crossplane\.io$/,
  /^(?:DeploymentRuntime|Controller|Image)Config\.pkg\.crossplane\.io$/,
  /^(?:Cluster)?ProviderConfig(?:Usage)?\..*\.(?:crossplane|upbound)\.io$/,
  /^(?:Alert|Provider)\.notification\.toolkit\.fluxcd\.io$/,
  /^(?:Cluster)?TriggerAuthentication\.keda\.sh$/,
  /^Volume(?:Group)?SnapshotClass\.(?:group)?snapshot\.storage\.k8s\.io$/,
  /^Instrumentation\.opentelemetry\.io$/,
  /Template\..*\bcluster\.x-k8s\.io$/,
];

/** Whether the kind is only read by its controller: its CRD may declare a status that is never written. */
export const isConfiguration = (object: Kinded) => configuration.some((pattern) => pattern.test(groupKind(object)));
