// What can be wrong, as data. Free text from the cluster always stands in a `quote`, which `explain` redacts.
import type { KindDoubt, KindName } from '../kubernetes/kinds.ts';
import type { ObjectRef } from '../kubernetes/ref.ts';
import type { Finding } from '../readiness/finding.ts';

export type Labels = Record<string, string>;

/** A label that nothing has, and the one that was probably meant. */
export interface UnmatchedLabel {
  key: string;
  value: string;
  meant?: { key: string; value: string };
}

export type ProbeKind = 'readiness' | 'liveness' | 'startup';

/** What a probe or a lifecycle hook does. */
export type Action =
  | { by: 'http'; port: string; path: string; isTls?: boolean }
  | { by: 'tcp' | 'grpc'; port: string }
  | { by: 'exec'; command: string };

interface InContainer {
  container: string;
  role: 'app' | 'init' | 'sidecar';
}

/** The kubelet's `reason` and the count of `restarts` change as a container goes round, and the fault stays the same. */
interface Ending {
  reason: string;
  restarts: number;
}

interface ProbeResult {
  probe: ProbeKind;
  action?: Action;
  quote: string;
  /** The ports that the Pod declares, if the probe's is not among them. */
  declaredPorts?: string[];
  /** How long the probe waits for an answer, if it got none in that time. */
  timeoutSeconds?: number;
}

/** Something that Kubernetes does, and that explains a container's error. */
export type Pitfall =
  | { is: 'shellVariable' | 'unsetVariable'; name: string }
  | { is: 'serviceLink'; service: string; name: string }
  | { is: 'notExecutable'; configMap: string }
  | { is: 'windowsLineEnds'; configMap: string; key: string }
  | { is: 'hiddenByMount'; configMap: string; mountPath: string }
  | { is: 'orderedStart'; member: string };

export type ContainerFact = InContainer &
  /** `pullSecrets` is absent if one of them is missing, which is a cause of its own. */
  (
    | { type: 'PullFailed'; reason: string; image: string; volume?: string; quote: string; pullSecrets?: string[] }
    | { type: 'Pulling'; image: string }
    /** `isCommandLine` when the name of its program holds the arguments too. */
    | { type: 'CannotStart'; reason: string; restarts: number; quote: string; isCommandLine?: boolean }
    | { type: 'Retrying'; lacked: ObjectRef; key?: string }
    | ({ type: 'Exited'; code: number; quote: string } & Ending)
    | ({ type: 'OutOfMemory'; limit?: string } & Ending)
    /** `isInferred` when no Event says so, and only the spec and the length of the run do. `secondsToStart` if it never listened. */
    | ({ type: 'KilledByProbe'; isInferred: boolean; secondsToStart?: number } & ProbeResult & Ending)
    | ({ type: 'PostStartFailed'; action?: Action; quote: string } & Ending)
    | { type: 'PostStartRunning'; action?: Action; isInferred: boolean }
    | ({ type: 'ProbeNotPassed'; hasFailed: boolean } & ProbeResult)
    | { type: 'ContainerNotReady' }
    | { type: 'NodeRestarted' }
    | { type: 'Restricted'; by: 'readOnlyRoot' | 'user' | 'loopback'; value: string }
    | { type: 'SlowToStop'; graceSeconds: number; preStop?: Action; hasHook: boolean }
    | { type: 'StillRunning' }
    | { type: 'HelperComplains' }
    | { type: 'Pitfall'; pitfall: Pitfall }
    | { type: 'HoldsPodOpen'; finished: string[] }
    | { type: 'MemoryInMillibytes'; limit: string }
    | { type: 'ProbePortNotFound'; probe: ProbeKind; port: string }
  );

/** What a Pod asks for, where the scheduler only says that it is not to be had. */
export type Demand =
  | { of: 'label'; label: UnmatchedLabel }
  | { of: 'labels'; labels: Labels }
  | { of: 'resource'; resource: string; requests: { container: string; amount: string }[] }
  | { of: 'toleration'; taints: string[] }
  | { of: 'hostPorts'; ports: string[] }
  | { of: 'neighbours'; selector: string; topologyKey: string; isAvoided: boolean }
  | { of: 'volumeNode'; claim: string; terms: string[] }
  | { of: 'topology'; keys: string[] };

export type PodFact =
  | { type: 'Unschedulable'; quote: string; demands: Demand[] }
  | { type: 'NodeOnItsWay'; quote: string }
  | { type: 'NoScaleUp'; quote: string }
  | { type: 'Preempting'; node: string }
  | { type: 'SchedulingGated'; gates: string[] }
  | { type: 'NotScheduled'; scheduler: string }
  | { type: 'NodeNotFound'; node: string }
  | { type: 'NodeNotReady'; status: string; reason: string; quote: string }
  | { type: 'ReadinessGate'; gate: string; status?: string; reason: string; quote: string }
  | { type: 'PodFailed'; reason: string; quote: string }
  | { type: 'PodLost'; how: 'rejected' | 'evicted' | 'deleted'; reason: string; quote: string }
  | { type: 'ContainerCreating' }
  | { type: 'NotReported' };

/** One way in which two Pod templates differ. A side that lacks the value has none. */
export interface TemplateChange {
  /** Absent if the template has only one container, or the change is not in a container. */
  container?: string;
  /** For a key: the ConfigMap that has taken the place of another. */
  configMap?: string;
  /** The field, as its path or as Kubernetes users call it: `image`, `env PORT`, `memory limit`. */
  field: string;
  how: 'added' | 'removed' | 'changed' | 'renamed';
  from?: string;
  to?: string;
}

export type WorkloadFact =
  | { type: 'FailedCreate'; quote: string }
  | { type: 'MinReadySeconds'; seconds: number }
  | { type: 'TemplateChanged'; revision: number; changes: TemplateChange[] }
  | { type: 'ConfigChanged'; kind: string; name: string }
  | { type: 'ProbablyHeldUp'; service: ObjectRef }
  | { type: 'UnknownHost'; host: string; meant?: string }
  | { type: 'UnknownServicePort'; service: string; port: string; present: string[] };

/** Why a volume cannot be bound to a claim. */
export type Misfit =
  | { is: 'released' | 'taken' | 'unselected' }
  | { is: 'small'; size: string; wanted: string }
  | { is: 'otherAccessMode' | 'otherVolumeMode'; wanted: string };

export type ReferenceFact =
  | { type: 'ReferenceNotFound'; kind: string; name: string }
  | { type: 'KeyNotFound'; kind: string; name: string; key: string; present: string[]; isSubPath?: boolean }
  | { type: 'NoVolumeFits'; storageClass: string; volumes: { name: string; misfit: Misfit }[] }
  | { type: 'ClaimUnusable'; because: 'terminating' | 'lost' | 'pending' }
  | { type: 'ClaimHeld'; claim: string; mode: string; holder: string; node: string; isOldRevision: boolean };

export type NetworkFact =
  | { type: 'NoEndpoints' }
  | { type: 'NoPods'; selector: string; workloads: ObjectRef[]; isScaledToZero?: boolean; label?: UnmatchedLabel }
  | { type: 'TargetPortNotFound'; port: string }
  | { type: 'PortNotFound'; port: string; present: string[] }
  | { type: 'NoLoadBalancer'; hasController: boolean }
  | { type: 'NoIngressAddress'; ingressClass: string };

export type ObjectFact =
  | { type: 'Event'; reason: string; quote: string }
  | { type: 'Finalizers'; finalizers: string[]; users: ObjectRef[] }
  | { type: 'ContentRemaining'; reason: string; quote: string }
  | { type: 'Terminating'; isPod: boolean }
  | { type: 'NotDeleted' }
  | { type: 'Progressing'; unread?: 'pending' | 'unreadable' };

/** What the wait itself finds, rather than an object. */
export type WaitFact =
  | { type: 'NotFound'; kind: string; name: string; selectors: string[]; namespace?: string }
  | { type: 'NoMatch'; noun: string; selectors: string[]; namespace?: string; label?: UnmatchedLabel }
  | { type: 'JobRemoved'; hadCompleted: boolean; quote: string }
  | { type: 'FailOnDelete' }
  | { type: 'AwaitingReplacement' }
  | { type: 'Checking' }
  | { type: 'NotInSnapshot' }
  | { type: 'TooFew'; min: number; found: number }
  | {
      type: 'UnknownKind';
      kind: string;
      apiVersion?: string;
      source: 'dump' | 'cluster';
      meant?: KindName;
      doubt?: KindDoubt;
    }
  | { type: 'ImageNotUsed'; image: string }
  | { type: 'DeployFailed'; quote?: string };

export type DiagnosedFact =
  ContainerFact | PodFact | WorkloadFact | ReferenceFact | NetworkFact | ObjectFact | WaitFact;

export type Fact = Finding | DiagnosedFact;

export type FactOf<T extends Fact['type']> = Extract<Fact, { type: T }>;

/** What to do about a cause, where that follows from where it was found and not from its fact. */
export type Remedy = { type: 'DeleteJob' } | { type: 'DeleteOldPod' | 'MakeRoom'; pod: ObjectRef };
