import * as argo from './argo.ts';
import { gateway, gatewayClass, gatewayGroup, gatewayPolicy, gatewayRoute } from './gateway.ts';
import { clusterServiceVersion, olmSubscription } from './olm.ts';
import * as openshift from './openshift.ts';
import * as operators from './operators.ts';
import type { CustomRule } from './signals.ts';

const { exists, existsUnlessFaulted, needs } = operators;

const crossplanePackage = needs('Installed', 'Healthy');

const byGroup: Record<string, Record<string, CustomRule>> = {
  'config.openshift.io': { ClusterOperator: openshift.clusterOperator, ClusterVersion: openshift.clusterVersion },
  'machineconfiguration.openshift.io': { MachineConfigPool: openshift.machineConfigPool },
  'apps.openshift.io': { DeploymentConfig: openshift.deploymentConfig },
  'route.openshift.io': { Route: openshift.route },
  [gatewayGroup]: {
    GatewayClass: gatewayClass,
    Gateway: gateway,
    HTTPRoute: gatewayRoute,
    GRPCRoute: gatewayRoute,
    TLSRoute: gatewayRoute,
    TCPRoute: gatewayRoute,
    UDPRoute: gatewayRoute,
    BackendTLSPolicy: gatewayPolicy,
    ReferenceGrant: exists,
  },
  'argoproj.io': {
    Application: argo.argoApplication,
    AnalysisRun: argo.argoRun,
    Experiment: argo.argoRun,
    Workflow: argo.argoRun,
    CronWorkflow: existsUnlessFaulted,
    Rollout: argo.argoRollout,
  },
  'ceph.rook.io': { CephCluster: operators.cephCluster },
  'cluster.x-k8s.io': { MachineHealthCheck: operators.machineHealthCheck },
  'elasticsearch.k8s.elastic.co': { Elasticsearch: operators.elasticsearch },
  'flagger.app': { Canary: operators.flaggerCanary },
  'keda.sh': { ScaledObject: operators.kedaScaledObject },
  'opentelemetry.io': { OpenTelemetryCollector: operators.openTelemetryCollector },
  'operators.coreos.com': { Subscription: olmSubscription, ClusterServiceVersion: clusterServiceVersion },
  'pkg.crossplane.io': { Provider: crossplanePackage, Configuration: crossplanePackage, Function: crossplanePackage },
  'postgresql.cnpg.io': { Cluster: operators.cloudNativePgCluster },
  'rabbitmq.com': { RabbitmqCluster: needs('AllReplicasReady', 'ClusterAvailable') },
  'serving.kserve.io': { InferenceService: operators.inferenceService },
  'source.toolkit.fluxcd.io': { HelmRepository: operators.helmRepository },
};

/** The kinds that the conventions would misjudge, by `Kind.group`. */
export const customRules: ReadonlyMap<string, CustomRule> = new Map(
  Object.entries(byGroup).flatMap(([group, kinds]) =>
    Object.entries(kinds).map(([kind, rule]) => [`${kind}.${group}`, rule] as const),
  ),
);
