import type { Field, FieldPath } from '../kubernetes/field-path.ts';
import type { ObjectRef } from '../kubernetes/ref.ts';
import type { HelmFinding } from './helm.ts';

/** A field that a file sets, and that the cluster does not hold as the file has it. */
export interface Difference {
  /** Where it is in the file. */
  path: FieldPath;
  /** Each value as text, and `undefined` where that side has none. */
  declared?: string;
  live?: string;
  /** The values are a Secret's, so neither is given. */
  isSecret?: boolean;
}

/** What an object's status says, or fails to say. */
export type StatusFinding =
  | { type: 'Condition'; condition: string; status: string; reason: string; quote: string }
  | { type: 'ConditionMissing'; conditions: string[]; reported?: string[] }
  | { type: 'GenerationNotObserved'; generation: number; observed: number; ofWorkload?: boolean }
  | { type: 'StatusField'; field: string; value: string; reason: string; quote: string }
  | { type: 'StatusError'; field: string; quote: string }
  | { type: 'NoStatus'; awaited: 'controller' | 'parent' | 'rollout' | 'router' | 'installation' }
  | { type: 'UnrecognisedStatus'; quote: string; suggestedGoal: string }
  | { type: 'Paused'; by: 'field' | 'annotation' | 'controller'; name: string }
  | { type: 'ReplicasNotReady'; have: number; desired: number; what: string }
  | { type: 'OldReplicas'; count: number };

/** The object is not what the wait asked for. */
export type GoalFinding =
  | { type: 'GoalNotMet'; goal: string; quote: string }
  | { type: 'GoalUnreachable'; goal: string; outcome: string }
  | { type: 'FailOn'; goal: string }
  | { type: 'UserRule'; kind: string; expression: string; quote: string }
  | { type: 'NotApplied'; differences: Difference[] }
  | { type: 'OtherImage'; container: string; image: string; wanted: string }
  | { type: 'RolledBack'; from?: number; to?: number; abandonedImages: string[] };

/** What holds back a Pod, or a workload. */
export type WorkloadFinding =
  | { type: 'Settling'; container: string; ms: number }
  | { type: 'CountsSettling'; ms: number }
  | { type: 'AwaitingLiveness'; container: string }
  | { type: 'LivenessFailing'; container: string; path?: string; quote: string }
  | { type: 'ImageChanged'; container: string; running: string; wanted: string }
  | { type: 'ReplicaTerminating'; count: number }
  | { type: 'DeploymentPaused'; name: string }
  | { type: 'NoNodeLeft' }
  | { type: 'Suspended' }
  | { type: 'BelowMinimum'; target: ObjectRef; ready: number; minimum: number }
  | { type: 'InsufficientPods'; desired: number; healthy: number; selectsNone: boolean };

/** What holds back the other built-in kinds. */
export type OtherFinding =
  | { type: 'NoReadyAddress'; endpoints: number }
  | { type: 'CertificateNotIssued'; secret: string; issuer: string }
  | { type: 'ClaimLost'; volume: string }
  | { type: 'WaitForFirstConsumer' }
  | { type: 'VolumePhase'; phase: string; reason: string; quote: string }
  | { type: 'NotApproved' }
  | { type: 'NotIssued'; signer: string }
  | { type: 'TokenMissing'; account: string };

interface Circumstances {
  /** Milliseconds, by the cluster's clock. */
  since?: number;
  /** The listener, parent or router that it is about. */
  part?: string;
  /** The fields that hold the fault. */
  fields?: Field[];
}

/** What an object says of itself about why it is not ready. `report/` puts it in words. */
export type Finding = (StatusFinding | GoalFinding | WorkloadFinding | OtherFinding | HelmFinding) & Circumstances;

export type FindingOf<T extends Finding['type']> = Extract<Finding, { type: T }>;

/** Passes all free text that comes from the cluster or from a file through `redact`: quotes and values. */
export function redactFinding<F extends Finding>(finding: F, redact: (text: string) => string): F;
export function redactFinding(finding: Finding, redact: (text: string) => string): Finding {
  if (finding.type === 'NotApplied') {
    const differences = finding.differences.map(({ declared, live, ...rest }) => ({
      ...rest,
      declared: declared && redact(declared),
      live: live && redact(live),
    }));
    return { ...finding, differences };
  }
  if (finding.type === 'StatusField') return { ...finding, value: redact(finding.value), quote: redact(finding.quote) };
  return 'quote' in finding ? { ...finding, quote: redact(finding.quote) } : finding;
}
